package lessons

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// NewMarkdown returns the Markdown that lessons are written in: CommonMark with tables.
// It has no parser for HTML, so a tag stays text, and hides nothing that stands inside it.
func NewMarkdown(options ...goldmark.Option) goldmark.Markdown {
	except := func(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
	}
	noHTML := parser.NewParser(
		parser.WithBlockParsers(except(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(except(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	// The pages' content security policy allows no style attribute.
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(append([]goldmark.Option{goldmark.WithParser(noHTML), goldmark.WithExtensions(tables)}, options...)...)
}

var commonMark = NewMarkdown().Parser()

// Plain returns the words of some Markdown, on one line.
func Plain(markdown string) string {
	source := []byte(markdown)
	var plain strings.Builder
	for node := range descendants(commonMark.Parse(text.NewReader(source))) {
		if node.Type() == ast.TypeBlock {
			plain.WriteByte(' ')
		}
		switch n := node.(type) {
		case *ast.Text:
			value := n.Value(source)
			if !n.IsRaw() {
				value = util.ResolveEntityNames(util.UnescapePunctuations(value))
			}
			plain.Write(value)
			if n.SoftLineBreak() || n.HardLineBreak() {
				plain.WriteByte(' ')
			}
		case *ast.AutoLink:
			plain.Write(n.Label(source))
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			plain.Write(n.Lines().Value(source))
		}
	}
	return strings.Join(strings.Fields(plain.String()), " ")
}
