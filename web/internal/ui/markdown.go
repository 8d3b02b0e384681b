package ui

import (
	"regexp"
	"strings"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

// captions has no parser for raw HTML, so a tag stays text.
var captions = goldmark.New(goldmark.WithParser(parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewListParser(), 1),
		util.Prioritized(parser.NewListItemParser(), 2),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 3),
		util.Prioritized(parser.NewParagraphParser(), 4),
	),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 1),
		util.Prioritized(parser.NewLinkParser(), 2),
		util.Prioritized(parser.NewAutoLinkParser(), 3),
		util.Prioritized(parser.NewEmphasisParser(), 4),
	),
)))

// Markdown renders a caption. A lone paragraph has no tag around it.
var Markdown = Cached(func(source string) templ.Component {
	var b strings.Builder
	err := captions.Convert([]byte(source), &b)
	return templ.Raw(keepNamesWhole(Unwrapped(b.String())), err)
})

var tagOrName = regexp.MustCompile(`<[^>]*>|\b[A-Za-z]{1,16}-[0-9]{1,4}\b`)

// keepNamesWhole stops a line from breaking inside a name such as order-1, as a browser would let it.
func keepNamesWhole(html string) string {
	return tagOrName.ReplaceAllStringFunc(html, func(match string) string {
		if match[0] == '<' {
			return match
		}
		return `<span class="whole">` + match + `</span>`
	})
}

// Unwrapped takes the tag from around a lone paragraph.
func Unwrapped(html string) string {
	html = strings.TrimSpace(html)
	if inner, ok := strings.CutPrefix(html, "<p>"); ok && strings.Index(inner, "</p>") == len(inner)-len("</p>") {
		return strings.TrimSuffix(inner, "</p>")
	}
	return html
}
