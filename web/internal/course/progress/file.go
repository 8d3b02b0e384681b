package progress

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/model"
	"github.com/acklab/acklab/web/internal/problem"
)

// Limits on what is kept or imported.
const (
	MaxFile    = 32 << 20
	MaxProgram = 16 << 10
)

const (
	formatName    = "acklab-progress"
	formatVersion = 1
)

// file is exported progress. docs/course.md describes it.
type file struct {
	Format   string    `json:"format"`
	Version  int       `json:"version"`
	Attempts []attempt `json:"attempts"`
	Programs []program `json:"programs"`
	Cards    []card    `json:"cards"`
}

type attempt struct {
	Exercise string          `json:"exercise"`
	Answer   json.RawMessage `json:"answer"`
	Passed   bool            `json:"passed"`
	Times    int             `json:"times"`
	First    time.Time       `json:"first_at"`
	Last     time.Time       `json:"last_at"`
}

type program struct {
	Exercise string    `json:"exercise"`
	Source   string    `json:"source"`
	Language string    `json:"language,omitempty"` // "" is Python
	Saved    time.Time `json:"saved_at"`
}

type card struct {
	Term  string    `json:"term"`
	Step  int       `json:"step"`
	Due   time.Time `json:"due_at"`
	Rated time.Time `json:"rated_at"`
}

// Export writes progress as a file.
func Export(w io.Writer, p model.Progress) error {
	f := file{formatName, formatVersion, []attempt{}, []program{}, []card{}}
	for _, a := range p.Attempts {
		f.Attempts = append(f.Attempts, attempt{a.Exercise, json.RawMessage(a.Answer), a.XP > 0, a.Times, a.First, a.Last})
	}
	for _, saved := range p.Programs {
		if saved.Language == stage.Python {
			saved.Language = ""
		}
		f.Programs = append(f.Programs, program(saved))
	}
	for _, c := range p.Flashcards {
		f.Cards = append(f.Cards, card(c))
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(f)
}

func read(data []byte) (f file, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		err = json.NewDecoder(bytes.NewReader(data)).Decode(&f)
	}
	var syntax *json.SyntaxError
	switch {
	case f.Format == formatName && f.Version > formatVersion:
		return f, problem.Invalid("this file is from a newer acklab: its format is %d, and this one knows up to %d", f.Version, formatVersion)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return f, problem.Invalid("this file is cut short; export it again")
	case errors.As(err, &syntax) && syntax.Offset > 1:
		return f, problem.Invalid("this file is damaged, or is not a file that acklab exported: at byte %d, %v", syntax.Offset, err)
	case err != nil && f.Format == formatName:
		return f, problem.Invalid("this file is damaged: %v", err)
	case err != nil, f.Format != formatName, f.Version < 1:
		return f, problem.Invalid("this is not a file that acklab exported; it is usually called acklab-progress.json")
	case !utf8.Valid(data):
		return f, problem.Invalid("this file is not UTF-8, so some of its letters would be damaged; export it again, or save it as UTF-8")
	case len(f.Attempts) > model.MaxAttempts:
		return f, problem.Invalid("this file has more than %d attempts", model.MaxAttempts)
	}
	return f, nil
}

// HasEditor reports whether an exercise's answer is a program, which is saved as it is typed.
func HasEditor(e *lessons.Exercise) bool { return e.Kind == "fix" || e.Kind == "functions" }
