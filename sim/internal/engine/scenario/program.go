package scenario

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/program/golang"
	"github.com/acklab/acklab/sim/internal/engine/program/python"
	"github.com/acklab/acklab/sim/yamlfile"
)

// Program is a named program, in one language or in both.
type Program struct {
	Name  string
	Texts []*Text // Go comes first
}

// Text is a program in one language, with its place in the file.
type Text struct {
	Language program.Language
	Source   string
	// Code compiles it at the first call. The error is a *program.Error.
	Code func() (*program.Code, error)

	name   string
	origin yamlfile.Pos // of the source's first character
	inline bool
}

// In returns the text in a language, or else the first.
func (p *Program) In(language program.Language) *Text {
	return p.Texts[max(0, slices.IndexFunc(p.Texts, func(t *Text) bool { return t.Language == language }))]
}

// Works reports whether the program calls work.
func (p *Program) Works() bool {
	code, err := p.In(program.Python).Code() // which is the quicker to compile
	return err == nil && code.Works
}

// Rewrite replaces the source. vars are the names of the scenario's.
func (t *Text) Rewrite(source string, vars []string) {
	t.Language, t.Source = program.LanguageOf(source), source
	t.Code = sync.OnceValues(func() (*program.Code, error) { return Compile(source, vars) })
}

// Compile checks a program in either language. Its error is a *program.Error.
func Compile(source string, vars []string) (*program.Code, error) {
	if program.LanguageOf(source) == program.Go {
		return golang.Compile(source)
	}
	return python.Compile(source, vars)
}

// Locate turns a mistake in the text into one in its file.
func (t *Text) Locate(err *program.Error) *yamlfile.Error {
	pos, where := t.origin, fmt.Sprintf("program %s", t.name)
	if t.inline {
		where += fmt.Sprintf(", line %d", err.Line)
	} else {
		pos.Line += err.Line - 1
		pos.Col += err.Col - 1
	}
	return &yamlfile.Error{Pos: pos, Msg: where + ": " + err.Msg}
}

// CompileAll returns the first mistake in any program, as a *yamlfile.Error. [Parse] finds only
// those in Python, since the first Go program of a process takes a tenth of a second.
func (s *Scenario) CompileAll() error {
	for _, p := range s.Programs {
		for _, text := range p.Texts {
			if mistake := text.mistake(); mistake != nil {
				return mistake
			}
		}
	}
	return nil
}

func (t *Text) mistake() *yamlfile.Error {
	var mistake *program.Error
	if _, err := t.Code(); errors.As(err, &mistake) {
		return t.Locate(mistake)
	}
	return nil
}

// Start prepares a process. If the text does not compile, the process ends at once with that mistake.
func (t *Text) Start(env program.Env) program.Process {
	code, err := t.Code()
	if err != nil {
		return program.Ended(err)
	}
	return code.Start(env)
}

// Languages returns those in which the scenario can be run, with the default first. It has
// none if it has no programs, and both only if some program is given in both.
func (s *Scenario) Languages() []program.Language {
	if slices.ContainsFunc(s.Programs, func(p *Program) bool { return len(p.Texts) > 1 }) {
		return []program.Language{program.Go, program.Python}
	}
	if len(s.Programs) > 0 {
		return []program.Language{s.Programs[0].Texts[0].Language}
	}
	return nil
}

func (d *decoder) programs(n *yamlfile.Node) {
	for _, e := range n.Entries("`programs`") {
		p := &Program{Name: e.Key.Raw}
		if e.Value.Kind != yamlfile.Map {
			p.Texts = []*Text{d.text(p, e.Value)}
		} else {
			p.Texts = d.texts(p, e.Value)
		}
		d.Programs = append(d.Programs, p)
	}
}

// texts reads a program that is given by language.
func (d *decoder) texts(p *Program, n *yamlfile.Node) (texts []*Text) {
	n.Only("a program", keysOf("program")...)
	for _, language := range []program.Language{program.Go, program.Python} {
		given := n.Get(language)
		if given == nil {
			continue
		}
		switch text := d.text(p, given); {
		case text.Language == language:
			texts = append(texts, text)
		case language == program.Go:
			given.Fail("a Go program starts with `package main`")
		default:
			given.Fail("this program is Go; give it under `go`")
		}
	}
	if texts == nil {
		n.Fail("the program is empty; give its text, or `go` and `python` with a text each")
	}
	return texts
}

func (d *decoder) text(p *Program, n *yamlfile.Node) *Text {
	text := &Text{name: p.Name, origin: n.Block}
	if text.origin.Line == 0 {
		text.origin, text.inline = n.Pos, true
	}
	if text.Rewrite(n.NonBlank(), d.Vars); text.Language == program.Python {
		if mistake := text.mistake(); mistake != nil {
			panic(mistake)
		}
	}
	return text
}
