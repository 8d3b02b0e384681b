package yamlfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/token"
)

// Warning is something that a file may have, and that its author is unlikely to mean.
type Warning struct {
	Pos Pos
	Msg string
}

func (w Warning) String() string { return w.Pos.String() + ": warning: " + w.Msg }

// cut is a comment that follows unquoted text on its line, after one space. Its author may
// have meant it as more of the text, as in `say: Order #1 is read`.
type cut struct {
	pos     Pos
	text    string
	comment string // after the #
}

// findCuts returns every cut, by the token of its text.
func (r *reader) findCuts(tokens token.Tokens) map[*token.Token]cut {
	cuts := map[*token.Token]cut{}
	for i, t := range tokens {
		if i == 0 || t.Type != token.CommentType || tokens[i-1].Type != token.StringType || t.Position.Line > len(r.Lines) {
			continue
		}
		text, line := tokens[i-1], max(t.Position.Line, 1)
		before, found := strings.CutSuffix(r.Lines[line-1], " #"+t.Value)
		if found && before != "" && !strings.HasSuffix(before, " ") {
			cuts[text] = cut{r.at(line, utf8.RuneCountInString(before)+2), text.Value, t.Value}
		}
	}
	return cuts
}

// wordyKeys are the keys of scenarios and lessons that take sentences or commands, where a # may well be text.
var wordyKeys = []string{
	"say", "title", "summary", "reset", "question", "text", "why", "task", "hints", "do",
	"aims", "assumes", "term", "means", "q", "a", "myth",
}

var (
	duration    = regexp.MustCompile(`^([\d.]+ ?(ms|s|m|h) ?)+$`)
	sentenceEnd = regexp.MustCompile(`[.!?]["')*_]*$`)
	number      = regexp.MustCompile(`^\d`)
	tag         = regexp.MustCompile(`^[^\s#]`)
	noteToSelf  = regexp.MustCompile(`(?i)^(todo|fixme|xxx|note)\b`)
	midSentence = regexp.MustCompile(`^ [\p{Ll}\d]`)
)

// isMistake reports whether the comment is plainly more of the text, which stands under key.
func (c cut) isMistake(key string) bool {
	wordy := slices.Contains(wordyKeys, key)
	switch {
	case duration.MatchString(c.text), noteToSelf.MatchString(c.comment):
		return false
	case number.MatchString(c.comment): // Order #1 is read
		return true
	case sentenceEnd.MatchString(c.text): // It is read. #then it is lost
		return false
	case tag.MatchString(c.comment): // Post it to #orders
		return wordy || strings.Contains(c.text, " ")
	default: // The # of orders grows.
		return wordy && key != "do" && midSentence.MatchString(c.comment) && sentenceEnd.MatchString(c.comment)
	}
}

// warnOfCut warns if a comment has cut a scalar short by mistake. It does so once, however many aliases the scalar has.
func (r *reader) warnOfCut(scalar *token.Token, key string) {
	c, found := r.cuts[scalar]
	delete(r.cuts, scalar)
	if found && r.Warn != nil && c.isMistake(key) {
		const format = "YAML reads a # after a space as a comment, so `%s` is only %q; put quotes around the text: %q"
		r.Warn(Warning{c.pos, fmt.Sprintf(format, key, c.text, c.text+" #"+c.comment)})
	}
}

// bracketInComment returns where the first comment starts that has swallowed a closing bracket, as in {say: Order #1}.
func (r *reader) bracketInComment() (first Pos, found bool) {
	for _, c := range r.cuts {
		closes := strings.Count(c.comment, "}")+strings.Count(c.comment, "]") > strings.Count(c.comment, "{")+strings.Count(c.comment, "[")
		if closes && (!found || c.pos.Line < first.Line) {
			first, found = c.pos, true
		}
	}
	return first, found
}
