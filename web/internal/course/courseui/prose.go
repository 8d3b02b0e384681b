package courseui

import (
	"context"
	"io"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/ui"
)

var lessonText = lessons.NewMarkdown(goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(colouredFences{}, 1))))

type colouredFences struct{}

func (colouredFences) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindFencedCodeBlock, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		fence, _ := n.(*ast.FencedCodeBlock)
		if !entering {
			return ast.WalkContinue, nil
		}
		return ast.WalkContinue, ui.CodeBlock(string(fence.Language(source)), string(fence.Lines().Value(source))).Render(context.Background(), w)
	})
}

// Prose renders a lesson's Markdown.
func (p Page) Prose(markdown string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		source := []byte(markdown)
		doc := lessonText.Parser().Parse(text.NewReader(source))
		_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // this walker has no errors
			if link, ok := n.(*ast.Link); ok && entering {
				p.resolve(link)
			} else if n.Kind() == east.KindTable {
				n.SetAttributeString("tabindex", "0") // it may scroll
			}
			return ast.WalkContinue, nil
		})
		return lessonText.Renderer().Render(w, source, doc)
	})
}

// phrase is Prose with no tag around a lone paragraph.
func (p Page) phrase(markdown string) templ.Component {
	var b strings.Builder
	err := p.Prose(markdown).Render(context.Background(), &b)
	return templ.Raw(ui.Unwrapped(b.String()), err)
}

// resolve gives a link to a term, a lesson or a scenario its address.
func (p Page) resolve(link *ast.Link) {
	u, err := url.Parse(string(link.Destination))
	if err != nil {
		return
	}
	name, _ := url.PathUnescape(u.Opaque) // what cannot be unescaped names nothing
	switch u.Scheme {
	case "term":
		link.Destination = []byte("/glossary#" + u.Opaque)
		if term := p.Course.Term(name); term != nil {
			link.SetAttributeString("class", "term")
			link.SetAttributeString("data-tip", term.Name+": "+lessons.Plain(term.Means))
		}
	case "lesson", "scenario":
		link.Destination = []byte((&url.URL{Path: "/" + u.Scheme + "s/" + name, Fragment: u.Fragment}).String())
	}
}
