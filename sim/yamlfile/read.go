package yamlfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// Limits on a document, so that a wrong one is refused at once.
const (
	maxDepth   = 64
	maxAliases = 1000
	maxNodes   = 500_000 // with aliases expanded
)

// Source is some lines of a file that hold one YAML document.
type Source struct {
	File       string
	Lines      []string
	LinesAbove int // in the file
	// Prose suits values that are mostly Markdown: anchors are refused, and null is a word like any other.
	Prose bool
	// Warn is called for each warning, unless it is nil.
	Warn func(Warning)
}

// reader turns YAML into nodes, keeping every scalar as it was written.
type reader struct {
	Source
	anchors map[string]ast.Node
	cuts    map[*token.Token]cut
	count   int
}

// Parse returns a source's value, which is Absent if there is none.
func Parse(source Source) *Node {
	r := &reader{Source: source, anchors: map[string]ast.Node{}}
	tokens := lexer.Tokenize(strings.Join(r.Lines, "\n"))
	r.checkLimits(tokens)
	r.cuts = r.findCuts(tokens)
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		panic(r.explain(err))
	}
	docs := slices.DeleteFunc(parsed.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	if len(docs) == 0 {
		return &Node{Pos: r.at(1, 1), Kind: Absent}
	}
	if len(docs) > 1 {
		r.pos(docs[1].Body.GetToken()).Fail("a second YAML document starts here; there may be only one")
	}
	return r.node(docs[0].Body, "", 0)
}

// at returns the place of one of the source's own lines.
func (r *reader) at(line, col int) Pos { return Pos{r.File, r.LinesAbove + line, col} }

func (r *reader) pos(t *token.Token) Pos {
	return r.at(max(t.Position.Line, 1), max(t.Position.Column, 1))
}

// checkLimits runs before the parser, whose cost grows with the square of the depth.
func (r *reader) checkLimits(tokens token.Tokens) {
	depth, aliases, dashes := 0, 0, 0
	for _, t := range tokens {
		if dashes++; t.Type != token.SequenceEntryType {
			dashes = 0
		} else if dashes > maxDepth {
			r.pos(t).Fail("lists are nested more than %d deep", maxDepth)
		}
		switch t.Type {
		case token.AliasType:
			if aliases++; aliases > maxAliases {
				r.pos(t).Fail("the file has more than %d aliases; use `times` for repeated commands", maxAliases)
			}
		case token.SequenceStartType, token.MappingStartType:
			if depth++; depth > maxDepth {
				r.pos(t).Fail("brackets are nested more than %d deep", maxDepth)
			}
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
	}
}

var unquotedCaption = regexp.MustCompile(`[{,]\s*(say|text|why|question|task):\s+[^"'\s][^,]*,`)

// explain adds the likely fix to a YAML syntax error.
func (r *reader) explain(err error) *Error {
	var yamlErr yaml.Error
	if !errors.As(err, &yamlErr) || yamlErr.GetToken() == nil {
		return &Error{r.at(1, 1), err.Error()}
	}
	pos, msg := r.pos(yamlErr.GetToken()), yamlErr.GetMessage()
	line := r.Lines[min(pos.Line-r.LinesAbove, len(r.Lines))-1]
	fix := "check the indentation, and put quotes around text with any of : , { } [ ] # *"
	comment, swallowed := r.bracketInComment()
	switch spaced := slices.IndexFunc(r.Lines, func(l string) bool { return strings.Contains(l, "\u00a0") }); {
	case strings.HasPrefix(line, "```"):
		msg, fix = "this is a Markdown fence", "remove it, and the one at the end"
	case spaced >= 0 && spaced < pos.Line-r.LinesAbove:
		before, _, _ := strings.Cut(r.Lines[spaced], "\u00a0")
		pos = r.at(spaced+1, utf8.RuneCountInString(before)+1)
		msg, fix = "this is a no-break space, which YAML reads as text", "type an ordinary space"
	case swallowed && comment.Line <= pos.Line:
		pos, msg, fix = comment, "this # starts a comment, which hides the closing bracket", "put quotes around the text"
	case strings.Contains(line, "\t"):
		msg, fix = "a tab is not allowed here", "indent with spaces, not tabs"
	case strings.Contains(msg, "already defined"):
		fix = "remove one of the two"
	case strings.Contains(msg, "quoted text"):
		fix = "close the quote"
	case unquotedCaption.MatchString(line):
		fix = "put quotes around text that has a comma"
	case strings.Contains(line, "{n}"):
		fix = "put quotes around text that has {n}"
	case strings.Contains(msg, "must be specified"), strings.Contains(msg, "could not find flow"), strings.Contains(msg, "not found"):
		fix = "close the bracket before this, or put quotes around text that has brackets"
	case strings.Contains(msg, "reserved character"), strings.Contains(msg, "mapping value is not allowed"), strings.Contains(msg, "unexpected scalar"):
		fix = "put quotes around the text, or check the indentation"
	}
	return &Error{pos, fmt.Sprintf("bad YAML: %s; %s", msg, fix)}
}

func (r *reader) node(from ast.Node, key string, depth int) *Node {
	n := &Node{Pos: r.pos(from.GetToken()), Key: key}
	if r.count++; r.count > maxNodes || depth > maxDepth {
		n.Fail("the file has more than %d values or %d levels once its aliases are expanded", maxNodes, maxDepth)
	}
	switch v := from.(type) {
	case *ast.MappingNode:
		r.mapping(n, v, depth)
	case *ast.SequenceNode:
		n.Kind = List
		for _, item := range v.Values {
			n.Items = append(n.Items, r.node(item, key, depth+1))
		}
	case *ast.AnchorNode:
		if r.Prose {
			n.Fail("YAML reads a leading & as an anchor; put quotes around the text")
		}
		n = r.node(v.Value, key, depth+1)
		r.anchors[v.Name.GetToken().Value] = v.Value
	case *ast.AliasNode:
		target := r.anchors[v.Value.GetToken().Value]
		if target == nil {
			n.Fail("YAML reads a leading * as an alias; put quotes around the text")
		}
		return r.node(target, key, depth+1)
	case *ast.TagNode:
		n.Fail("YAML reads a leading ! as a tag; put quotes around the text")
	case *ast.LiteralNode:
		n.Raw, n.literal = v.Value.Value, true
		if strings.HasPrefix(v.Start.Value, "|") {
			n.Block = r.blockOrigin(n)
		}
	case *ast.StringNode:
		n.Raw = v.Value
		r.warnOfCut(v.Token, key)
	case *ast.NullNode:
		n.Kind, n.Raw = Null, v.Token.Value
		if v.Token.Type == token.ImplicitNullType {
			n.Kind, n.Raw = Absent, ""
		} else if r.Prose {
			n.Kind = Scalar
		}
	default:
		n.Raw = from.GetToken().Value
	}
	return n
}

func (r *reader) mapping(n *Node, from *ast.MappingNode, depth int) {
	n.Kind, n.flow = Map, from.IsFlowStyle
	var merged []Pair
	for i, pair := range from.Values {
		key := r.node(pair.Key, "key", depth+1)
		e := Pair{key, r.node(pair.Value, key.Raw, depth+1)}
		if i == 0 && !n.flow {
			n.Pos = e.Key.Pos
		}
		if e.Value.Kind == Absent {
			e.Value.Pos = e.Key.Pos
		}
		if pair.Key.IsMergeKey() {
			merged = append(merged, e.Value.Entries("<<")...)
		} else {
			n.Pairs = append(n.Pairs, e)
		}
	}
	for _, e := range merged {
		if n.Get(e.Key.Raw) == nil {
			n.Pairs = append(n.Pairs, e)
		}
	}
}

// blockOrigin finds where the text of a `|` block starts.
func (r *reader) blockOrigin(n *Node) Pos {
	for i, line := range strings.Split(n.Raw, "\n") {
		if at := n.Pos.Line - r.LinesAbove + i; strings.TrimSpace(line) != "" && at < len(r.Lines) {
			return Pos{r.File, n.Pos.Line + 1, indent(r.Lines[at]) - indent(line) + 1}
		}
	}
	return Pos{}
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
