package python

import (
	"regexp"
	"slices"
	"strings"
)

// token is a piece of a program, with the spaces and comments before it.
type token struct {
	space, text string
	end         int // the index of its closing bracket, or else its own
}

var tokenPattern = regexp.MustCompile(`((?:[ \t\r]|\\\r?\n|#.*)*)(` +
	`"""(?s:\\.|[^\\])*?"""|'''(?s:\\.|[^\\])*?'''|"(?:\\(?s:.)|[^"\\\n])*"|'(?:\\(?s:.)|[^'\\\n])*'|\w+|->|\*\*|[=!<>:]=|(?s:.)|$)`)

// translation is a program on its way from Python to Starlark. Every token keeps its line.
type translation []token

// translate rewrites the Python that Starlark lacks but can say in other words: type hints,
// generator expressions, sets in braces, and numbers with underscores. It leaves a mistake for the compiler to find.
func translate(source string) string {
	t := tokenize(source)
	t.dropHints()
	for i, original := range slices.Clone(t) {
		switch text := original.text; {
		case text == "(":
			t.generator(i)
		case text == "{":
			t.set(i)
		case text != "" && '0' <= text[0] && text[0] <= '9':
			t[i].text = strings.ReplaceAll(t[i].text, text, strings.ReplaceAll(text, "_", ""))
		}
	}
	var out strings.Builder
	for _, token := range t {
		out.WriteString(token.space + token.text)
	}
	return out.String()
}

func tokenize(source string) (t translation) {
	var open []int
	for i, m := range tokenPattern.FindAllStringSubmatch(source, -1) {
		t = append(t, token{m[1], m[2], i})
		switch m[2] {
		case "(", "[", "{":
			open = append(open, i)
		case ")", "]", "}":
			if last := len(open) - 1; last >= 0 {
				t[open[last]].end, open = i, open[:last]
			}
		}
	}
	return t
}

// at returns the text of a token, or "" if there is none.
func (t translation) at(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i].text
}

// find returns the first token from one index up to another that has one of the texts, outside any bracket. It returns to if there is none.
func (t translation) find(from, to int, texts ...string) int {
	for i := from; i < to; i = t[i].end + 1 {
		if slices.Contains(texts, t[i].text) {
			return i
		}
	}
	return to
}

// blank turns tokens into spaces, so that what follows keeps its line and its column.
func (t translation) blank(from, to int) {
	for i := from; i < to; i++ {
		lines := strings.Split(t[i].space+t[i].text, "\n")
		for n, line := range lines {
			lines[n] = strings.Repeat(" ", len([]rune(line)))
		}
		t[i] = token{strings.Join(lines, "\\\n"), "", i}
	}
}

var name = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (t translation) dropHints() {
	for i, end := 0, 0; i < len(t); i = end + 1 {
		end = t.find(i, len(t), "\n")
		switch first := t[i].text; {
		case first == "def" && t.at(i+2) == "(":
			t.dropParameterHints(i+2, end)
		case name.MatchString(first) && t.at(i+1) == ":" && end > i+2 && !slices.Contains([]string{"else", "try", "except", "finally", "lambda"}, first):
			value := t.find(i, end, "=")
			if t.blank(i+1, value); value == end {
				t[i].text = "pass"
			}
		}
	}
}

func (t translation) dropParameterHints(bracket, endOfLine int) {
	closing := t[bracket].end
	for i, comma := bracket+1, 0; i < closing; i = comma + 1 {
		comma = t.find(i, closing, ",")
		value := t.find(i, comma, "=")
		t.blank(t.find(i, value, ":"), value)
	}
	if t.at(closing+1) == "->" {
		t.blank(closing+1, t.find(closing+1, endOfLine, ":"))
	}
}

// exhausting are the functions that take every item of a generator at once, so that a list does as well.
var exhausting = []string{"tuple", "list", "set", "dict", "sorted", "sum", "min", "max", "join", "extend", "update"}

// generator translates a generator expression that starts at a bracket, unless that would change when its parts run.
func (t translation) generator(open int) {
	closing := t[open].end
	loop := t.find(open+1, closing, "for")
	if loop == closing {
		return
	}
	callee := open - 1
	if t.at(callee) == "(" { // it has brackets of its own, as it must beside another argument
		callee--
	}
	switch function := t.at(callee); {
	case (function == "any" || function == "all" || function == "next") && t.at(callee-1) != ".":
		if function == "next" {
			t[callee].text = "_next"
		}
		t[open].text = "(_until(" + stopsAt[function] + ", lambda _take: [_take("
		t[loop].text, t[closing].text = ") for", "]))"
	case slices.Contains(exhausting, function) || t.at(open-1) == "*" || t.isUnpacked(open):
		t[open].text, t[closing].text = "([", "])"
	}
}

// stopsAt tests for the last item that a function needs.
var stopsAt = map[string]string{"any": "bool", "all": "lambda item: not item", "next": "lambda item: True"}

// isUnpacked reports whether a value is assigned to several names, as in `a, b = value`.
func (t translation) isUnpacked(value int) bool {
	return t.at(value-1) == "=" && t.at(value-3) == "," && t.startsLine(value-3)
}

// startsLine reports whether only names and commas stand before a token on its line.
func (t translation) startsLine(i int) bool {
	for t.at(i) == "," || name.MatchString(t.at(i)) {
		i--
	}
	return i < 0 || t.at(i) == "\n"
}

// set translates braces that hold something, and no colon.
func (t translation) set(open int) {
	closing := t[open].end
	first := open + 1
	for first < closing && t[first].text == "\n" {
		first++
	}
	if first < closing && t.find(first, closing, ":", "**") == closing {
		t[open].text, t[closing].text = "_set([", "])"
	}
}
