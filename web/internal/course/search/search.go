// Package search finds words in a course. It never looks inside an exercise, where the answers are.
package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/acklab/acklab/lessons"
)

const (
	maxWords      = 8
	snippetBefore = 8 // words
	snippetLength = 32
)

// Hit is a term or a section that has every word of a query.
type Hit struct {
	Lesson  *lessons.Lesson
	Term    *lessons.Term // or nil
	Anchor  string        // of the section; "" for the lesson's opening
	Title   string
	Snippet []Word
	score   int
}

// Word is a piece of a snippet.
type Word struct {
	Text  string
	Found bool
}

type section struct {
	Hit
	text  []string // as written
	words []string // folded, for each of text
}

// Index is a course's text. It is safe for concurrent use.
type Index struct{ sections []*section }

// signs are those that mean something to Redis when they stand alone, such as the IDs $ and >.
var signs = regexp.MustCompile(`^[\p{Ps}"'“‘\x60]*([$>*~+=-])[\p{Pe}"'”’\x60.,:;?]*$`)

// runs returns a word's letters and digits, in their runs, or else the sign that it is.
func runs(word string) []string {
	if sign := signs.FindStringSubmatch(word); sign != nil {
		return sign[1:]
	}
	return strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// fold writes each run of a text after a space. A word of several runs, such as Pub/Sub, is also written as one.
func fold(text string) string {
	var folded strings.Builder
	for word := range strings.FieldsSeq(text) {
		parts := runs(word)
		if len(parts) > 1 {
			parts = append(parts, strings.Join(parts, ""))
		}
		folded.WriteString(" " + strings.Join(parts, " "))
	}
	return folded.String()
}

// New reads a course.
func New(course *lessons.Course) *Index {
	index := &Index{}
	for _, term := range course.Terms() {
		index.start(Hit{Lesson: term.Lesson, Term: term, Title: term.Name, score: 5})
		index.add(lessons.Plain(term.Means))
	}
	for _, l := range course.Lessons {
		index.start(Hit{Lesson: l, Title: l.Title})
		index.add(lessons.Plain(l.Summary))
		for _, block := range l.Blocks {
			index.read(l, block)
		}
	}
	return index
}

func (index *Index) read(l *lessons.Lesson, block lessons.Block) {
	switch b := block.(type) {
	case lessons.Heading:
		index.start(Hit{Lesson: l, Anchor: b.ID, Title: lessons.Plain(b.Text)})
	case lessons.Text:
		index.add(lessons.Plain(string(b)))
	case lessons.Questions:
		for _, q := range b {
			index.add(lessons.Plain(q.Text + " " + q.Answer))
		}
	case lessons.Sample:
		for _, tab := range b.Tabs {
			index.add(tab.Excerpt)
		}
	case *lessons.Transcript:
		for _, line := range b.Lines {
			index.add(line.Command)
		}
	}
}

func (index *Index) start(hit Hit) { index.sections = append(index.sections, &section{Hit: hit}) }

func (index *Index) add(text string) {
	s := index.sections[len(index.sections)-1]
	for word := range strings.FieldsSeq(text) {
		s.text, s.words = append(s.text, word), append(s.words, fold(word))
	}
}

// Find returns the best hits first. Each word of the query must start a word of the hit.
func (index *Index) Find(query string) (hits []Hit) {
	var wanted []string
	for word := range strings.FieldsSeq(query) {
		wanted = append(wanted, runs(word)...)
	}
	for _, s := range index.sections {
		if hit, ok := s.match(wanted[:min(len(wanted), maxWords)]); ok {
			hits = append(hits, hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return b.score - a.score })
	return hits
}

func (s *section) match(wanted []string) (hit Hit, ok bool) {
	hit = s.Hit
	found := make([]bool, len(s.words))
	for _, word := range wanted {
		score := 0
		for i, folded := range s.words {
			if strings.Contains(folded, " "+word) {
				found[i], score = true, min(score+1, 6)
			}
		}
		if strings.Contains(fold(s.Title), " "+word) {
			score += 10
		}
		if score == 0 {
			return hit, false
		}
		hit.score += score
	}
	from := max(0, slices.Index(found, true)-snippetBefore)
	to := min(len(found), from+snippetLength)
	if from > 0 {
		hit.Snippet = []Word{{Text: "…"}}
	}
	for i := from; i < to; i++ {
		hit.Snippet = append(hit.Snippet, Word{s.text[i], found[i]})
	}
	if to < len(found) {
		hit.Snippet = append(hit.Snippet, Word{Text: "…"})
	}
	return hit, len(wanted) > 0
}
