package view

import (
	"strings"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
)

// gaps numbers the blanks of a form as they are drawn. With nil, ___ is only text.
type gaps struct {
	Card
	drawn int
}

// inHTML puts a field in each blank, and no space around it.
func (g *gaps) inHTML(html string) templ.Component {
	if g == nil {
		return templ.Raw(html)
	}
	var parts []templ.Component
	for i, piece := range strings.Split(html, lessons.Blank) {
		if i > 0 {
			g.drawn++
			parts = append(parts, blank(g.drawn, g.part(g.drawn-1)))
		}
		parts = append(parts, templ.Raw(piece))
	}
	return templ.Join(parts...)
}

func (g *gaps) inText(text string) templ.Component { return g.inHTML(templ.EscapeString(text)) }

// gappedCode is in colour, unless the language's lexer would cut a blank in two.
func (c Card) gappedCode() templ.Component {
	form, g := c.Exercise.Form, &gaps{Card: c}
	html := strings.Join(highlightAs(form.Language, form.Code), "\n")
	if strings.Count(html, lessons.Blank) != strings.Count(form.Code, lessons.Blank) {
		return g.inText(form.Code)
	}
	return g.inHTML(html)
}
