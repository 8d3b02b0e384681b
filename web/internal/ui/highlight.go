package ui

import (
	"context"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// token is a piece of a program's line, with its CSS class or "".
type token struct{ class, text string }

var highlighted Memo[[2]string, []string] // by language and source

// Highlight returns the HTML of each line.
func Highlight(language, source string) []string {
	lines, _ := highlighted.Get([2]string{language, source}, func() (lines []string, size int, err error) {
		for _, line := range tokenise(language, source) {
			var html strings.Builder
			_ = tokens(line).Render(context.Background(), &html) // a Builder takes any write
			lines, size = append(lines, html.String()), size+html.Len()
		}
		return lines, size + len(source), nil
	})
	return lines
}

func tokenise(language, source string) [][]token {
	lexer := lexers.Get(language)
	if lexer == nil {
		lexer = lexers.Fallback
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, source)
	if err != nil {
		tokens = []chroma.Token{{Type: chroma.Text, Value: source}}
	}
	var lines [][]token
	for _, line := range chroma.SplitTokensIntoLines(tokens) {
		var pieces []token
		for _, t := range line {
			class, text := tokenClass(t), strings.TrimSuffix(t.Value, "\n")
			if last := len(pieces) - 1; last >= 0 && pieces[last].class == class {
				pieces[last].text += text
			} else {
				pieces = append(pieces, token{class, text})
			}
		}
		lines = append(lines, pieces)
	}
	return lines
}

func tokenClass(t chroma.Token) string {
	switch {
	case t.Type.InCategory(chroma.Comment):
		return "comment"
	case t.Type.InCategory(chroma.Keyword), t.Type == chroma.OperatorWord:
		return "keyword"
	case t.Type.InCategory(chroma.Literal):
		return "literal"
	}
	return ""
}
