package lessons

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// fence is a fenced block.
type fence struct {
	line    int // of its opening
	options []string
	lines   []string
}

func (f fence) word() string { return strings.TrimSpace(strings.Join(f.lines, " ")) }

func lineAt(source []byte, offset int) int { return bytes.Count(source[:offset], []byte("\n")) }

// body cuts the lines from start on into blocks.
func (r *reader) body(lines []string, start int) {
	source := []byte(strings.Repeat("\n", start) + strings.Join(lines[start:], "\n"))
	context := parser.NewContext()
	doc := commonMark.Parse(text.NewReader(source), parser.WithContext(context))
	r.lesson.links.collect(doc, source, 1)

	// Each piece of text is rendered alone, so each needs the definitions of links.
	definitions := linkDefinitions(context)
	addTextUpTo := func(end int) {
		if prose := strings.Join(lines[start:end], "\n"); strings.TrimSpace(prose) != "" {
			r.lesson.Blocks = append(r.lesson.Blocks, Text(strings.Trim(prose, "\n")+definitions))
		}
	}
	for node := range descendants(doc) {
		if block, from, to := r.block(node, source, lines); block != nil {
			addTextUpTo(from)
			r.lesson.Blocks = append(r.lesson.Blocks, block)
			start = to
		}
	}
	addTextUpTo(len(lines))
}

// block reads the block that takes up lines[from:to]. It returns nil for a node that is part of a Text.
func (r *reader) block(node ast.Node, source []byte, lines []string) (block Block, from, to int) {
	switch n := node.(type) {
	case *ast.Heading:
		if n.Parent().Kind() != ast.KindDocument || n.Lines().Len() == 0 {
			return nil, 0, 0
		}
		from = lineAt(source, n.Lines().At(0).Start)
		to = from + 1
		if underlined := !strings.HasPrefix(strings.TrimSpace(lines[from]), "#"); underlined {
			to += n.Lines().Len()
		}
		return r.heading(n.Level, string(n.Lines().Value(source))), from, to
	case *ast.FencedCodeBlock:
		if f, read := readFence(n, source, lines); read != nil {
			return read(r, f), f.line - 1, f.line + len(f.lines) + 1
		}
	}
	return nil, 0, 0
}

func linkDefinitions(context parser.Context) string {
	var definitions []string
	for _, ref := range context.References() {
		definitions = append(definitions, fmt.Sprintf("\n\n[%s]: <%s>", ref.Label(), ref.Destination()))
	}
	slices.Sort(definitions)
	return strings.Join(definitions, "")
}

// readFence returns no function for a block of plain code.
func readFence(n *ast.FencedCodeBlock, source []byte, lines []string) (fence, func(*reader, fence) Block) {
	if n.Info == nil {
		return fence{}, nil
	}
	info := strings.Fields(strings.ToLower(string(n.Info.Value(source))) + " text")
	f := fence{line: lineAt(source, n.Info.Segment.Start) + 1}
	name, read := info[0], blockKinds[info[0]]
	for i := range n.Lines().Len() {
		segment := n.Lines().At(i)
		f.lines = append(f.lines, strings.TrimSuffix(string(segment.Value(source)), "\n"))
	}
	switch {
	case read == nil && lexers.Get(name) == nil:
		// Shown as code, a mistyped exercise would give its answer away.
		failAt(f.line, "%q is no language, and no kind of block: scenario, program, redis, sample, questions or exercise; "+
			"for plain text write `text`", name)
	case read == nil:
		return f, nil
	case n.Parent().Kind() != ast.KindDocument:
		failAt(f.line, "a `%s` block cannot be inside a list or a quotation; start it at the margin", name)
	case f.line+len(f.lines) >= len(lines) || strings.TrimSpace(lines[f.line+len(f.lines)]) == "":
		failAt(f.line, "this block never ends; close it with a line of ```")
	case len(info) > 2 && name != "redis":
		failAt(f.line, "nothing follows `%s` on this line; put %q inside the block", name, info[1])
	}
	f.options = info[1 : len(info)-1]
	return f, read
}

var notInID = regexp.MustCompile(`[^\pL\pN]+`)

func (r *reader) heading(level int, text string) Heading {
	h := Heading{Level: max(level, 2), Text: strings.TrimSpace(text)}
	if !slices.ContainsFunc(r.lesson.Blocks, func(b Block) bool { _, is := b.(Heading); return is }) {
		h.Level = 2 // a page's levels may not skip one
	}
	base := strings.Trim(notInID.ReplaceAllString(strings.ToLower(text), "-"), "-")
	h.ID = base
	for n := 2; h.ID == "" || r.lesson.hasHeading(h.ID); n++ {
		h.ID = fmt.Sprintf("%s-%d", base, n)
	}
	return h
}

func (l *Lesson) hasHeading(id string) bool {
	return slices.ContainsFunc(l.Blocks, func(b Block) bool {
		h, ok := b.(Heading)
		return ok && h.ID == id
	})
}
