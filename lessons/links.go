package lessons

import (
	"iter"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/acklab/acklab/sim/yamlfile"
)

// link is where a lesson points.
type link struct {
	line   int
	target string
	image  bool
}

// pages are acklab's own, apart from those of lessons and scenarios.
var pages = []string{"/", "/course", "/glossary", "/flashcards", "/search", "/progress", "/scenarios", "/playground"}

func descendants(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // this walker has no errors
			if entering && !yield(n) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

// linkList is the links of a lesson, which are checked once the whole course has been read.
type linkList []link

func (ls *linkList) collect(doc ast.Node, source []byte, firstLine int) {
	for node := range descendants(doc) {
		line := firstLine + lineAt(source, min(max(node.Pos(), 0), len(source)))
		switch n := node.(type) {
		case *ast.Link:
			*ls = append(*ls, link{line: line, target: string(n.Destination)})
		case *ast.Image:
			*ls = append(*ls, link{line: line, target: string(n.Destination), image: true})
		}
	}
}

// markdown returns a value's text, and notes its links.
func (ls *linkList) markdown(v *yamlfile.Node) string {
	source := v.Trimmed()
	if strings.Contains(source, "](") {
		ls.collect(commonMark.Parse(text.NewReader([]byte(source))), []byte(source), v.TextLine())
	}
	return source
}

func (ls *linkList) markdownList(v *yamlfile.Node) []string {
	var all []string
	for _, item := range v.OneOrMore() {
		all = append(all, ls.markdown(item))
	}
	return all
}

// missingTarget says what a link needs and the course does not have, or "".
func (c *Course) missingTarget(from *Lesson, l link) string {
	u, err := url.Parse(l.target)
	if err != nil || l.image {
		return "a link that can be followed; a lesson has no pictures"
	}
	name, _ := url.PathUnescape(u.Opaque) // what cannot be unescaped names nothing
	want, found := "", false
	switch {
	case u.Scheme == "term":
		want, found = "a term that some lesson's `terms` defines", c.Term(name) != nil
	case u.Scheme == "scenario":
		want, found = "a scenario", c.scenario(name) != nil
	case u.Scheme == "lesson" && c.Lesson(name) == nil:
		want = "a lesson, named without its number"
	case u.Scheme == "lesson":
		want, found = "a heading or an exercise of that lesson", u.Fragment == "" || c.Lesson(name).hasAnchor(u.Fragment)
	case strings.HasPrefix(l.target, "#"):
		want, found = "a heading or an exercise of this lesson", from.hasAnchor(u.Fragment)
	case u.Scheme == "http", u.Scheme == "https", u.Scheme == "mailto":
		want, found = "a whole address", u.Host != "" || u.Opaque != ""
	default:
		want = "term:ID, lesson:NAME, scenario:NAME, #HEADING, https://…, or a page of acklab"
		found = u.Scheme == "" && u.Host == "" && c.hasPage(u.Path)
	}
	if found {
		return ""
	}
	return want
}

func (l *Lesson) hasAnchor(id string) bool {
	return l.hasHeading(id) || slices.ContainsFunc(l.Exercises, func(e *Exercise) bool { return e.ID == id })
}

func (c *Course) hasPage(path string) bool {
	known := slices.Clone(pages)
	for _, l := range c.Lessons {
		known = append(known, "/lessons/"+l.Name)
	}
	for _, sc := range c.scenarios {
		known = append(known, "/scenarios/"+sc.Name, "/scenarios/"+sc.Name+"/explore")
		for _, e := range sc.Exercises {
			known = append(known, "/scenarios/"+sc.Name+"/exercises/"+e.ID)
		}
	}
	return slices.Contains(known, path)
}
