package courseui

import (
	"strings"

	"github.com/a-h/templ"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/ui"
)

// blanks numbers the blanks of a form as they are drawn. With nil, ___ is only text.
type blanks struct {
	Card
	drawn int
}

// inHTML puts a field in each blank, and no space around it.
func (b *blanks) inHTML(html string) templ.Component {
	if b == nil {
		return templ.Raw(html)
	}
	var parts []templ.Component
	for i, piece := range strings.Split(html, lessons.Blank) {
		if i > 0 {
			b.drawn++
			parts = append(parts, blank(b.drawn, b.part(b.drawn-1)))
		}
		parts = append(parts, templ.Raw(piece))
	}
	return templ.Join(parts...)
}

func (b *blanks) inText(text string) templ.Component { return b.inHTML(templ.EscapeString(text)) }

// codeWithBlanks is in colour, unless the language's lexer would cut a blank in two.
func (c Card) codeWithBlanks() templ.Component {
	form, b := c.Exercise.Form, &blanks{Card: c}
	html := strings.Join(ui.Highlight(form.Language, form.Code), "\n")
	if strings.Count(html, lessons.Blank) != strings.Count(form.Code, lessons.Blank) {
		return b.inText(form.Code)
	}
	return b.inHTML(html)
}
