package web_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/testenv"
	"github.com/acklab/acklab/web"
)

// person is what one student should have. Each of their names and answers is a word that nobody else uses.
type person struct {
	name    string // in the class, or ""
	answers []string
	words   []string // all that they have ever typed
	links   []string
}

// identityModel says whose each browser is, by the rules in docs/course.md.
type identityModel struct {
	*class
	random   *rand.Rand
	browsers []*visitor
	owners   map[*visitor]*person
	people   []*person
	dead     []string // links
	count    int
}

func (m *identityModel) word(p *person) string {
	m.count++
	word := fmt.Sprintf("word%dx", m.count)
	p.words = append(p.words, word)
	return word
}

func (m *identityModel) newOwner(b *visitor) *person {
	m.owners[b] = &person{}
	m.people = append(m.people, m.owners[b])
	return m.owners[b]
}

func (m *identityModel) remove(gone, heir *person) {
	m.people = slices.DeleteFunc(m.people, func(p *person) bool { return p == gone })
	for b, p := range m.owners {
		if p == gone {
			m.owners[b] = heir
		}
	}
}

func (m *identityModel) answer(b *visitor) {
	p := m.owners[b]
	if p == nil {
		p = m.newOwner(b)
	}
	word := m.word(p)
	p.answers = append(p.answers, word)
	b.attempt("kinds-predict", parts(strings.Repeat(word+" ", 1+m.random.IntN(40))))
}

func (m *identityModel) joinAs(b *visitor, me string) {
	p := m.owners[b]
	if p == nil || me == "not" || me == "" && p.name != "" {
		p = m.newOwner(b)
	}
	p.name = m.word(p)
	b.expect(b.post("/join", "code", m.code, "name", p.name, "me", me), http.StatusOK, "")
}

func (m *identityModel) takeLink(b *visitor, me string) {
	known := slices.DeleteFunc(slices.Clone(m.people), func(p *person) bool { return p.links == nil })
	if len(known) == 0 {
		return
	}
	own, linked := m.owners[b], known[m.random.IntN(len(known))]
	b.expect(b.post(linked.links[m.random.IntN(len(linked.links))], "me", me), http.StatusOK, "")
	if own != nil && own != linked && (me == "too" || me == "" && own.name == "") {
		if linked.name == "" {
			linked.name = own.name
		}
		linked.answers, linked.words, linked.links = append(linked.answers, own.answers...), append(linked.words, own.words...), append(linked.links, own.links...)
		m.remove(own, linked)
	}
	m.owners[b] = linked
}

func (m *identityModel) delete(b *visitor) {
	b.expect(b.post("/progress/delete"), http.StatusOK, "Your progress is deleted.")
	p := m.owners[b]
	if p == nil {
		return
	}
	m.remove(p, nil)
	m.dead = append(m.dead, p.links...)
	stored := everythingStored(m.t, m.config)
	for _, word := range p.words {
		if strings.Contains(stored, word) {
			m.t.Fatalf("%s is still stored", word)
		}
	}
}

func (m *identityModel) step() {
	b, me := m.browsers[m.random.IntN(len(m.browsers))], []string{"", "", "too", "not"}[m.random.IntN(4)]
	switch n := m.random.IntN(20); {
	case n < 8:
		m.answer(b)
	case n < 12:
		m.joinAs(b, me)
	case n < 16:
		m.takeLink(b, me)
	case n < 17:
		b.post("/progress/leave")
		m.owners[b] = nil
	case n < 18:
		if b.post(m.path + "/leave"); m.owners[b] != nil {
			m.owners[b].name = ""
		}
	default:
		m.delete(b)
	}
	if p := m.owners[b]; p != nil {
		p.links = append(p.links, b.recoveryLink())
	}
}

var modelWords = regexp.MustCompile(`word\d+x`)

func wordsIn(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(modelWords.FindAllString(text, -1))))
}

// check compares what each browser and the gradebook have with the model.
func (m *identityModel) check(assignment string) {
	for i, b := range m.browsers {
		var want []string
		if p := m.owners[b]; p != nil {
			want = slices.Sorted(slices.Values(p.answers))
		}
		if got := wordsIn(b.get("/progress/export").body); !slices.Equal(got, want) {
			m.t.Fatalf("browser %d has the answers %v, and should have %v", i, got, want)
		}
	}
	want := map[string]string{}
	for _, p := range m.people {
		if want[p.name] = ""; p.answers != nil {
			want[p.name] = "predict:tried"
		}
	}
	delete(want, "")
	if got := m.marks(assignment); !maps.Equal(got, want) {
		m.t.Fatalf("the gradebook has %q, and should have %q", got, want)
	}
}

func TestNobodyGainsAnothersMarksAndDeleteLeavesNothing(t *testing.T) {
	testenv.Long(t)
	onBothDatabases(t, func(t *testing.T, config web.Config) {
		const seed = 11
		m := &identityModel{class: newClass(t, config), random: rand.New(rand.NewPCG(seed, seed)), owners: map[*visitor]*person{}}
		for range 4 {
			m.browsers = append(m.browsers, newVisitor(t, m.base))
		}
		assignment := m.assign(nextWeek())
		for range 150 {
			m.step()
			m.check(assignment)
		}
		if len(m.dead) == 0 {
			t.Error("no link was ever deleted")
		}
		for _, link := range slices.Compact(slices.Sorted(slices.Values(m.dead))) {
			m.instructor.expect(m.instructor.get(link), http.StatusNotFound, "no progress at this link")
		}
	})
}
