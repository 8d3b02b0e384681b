package gradebook

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/acklab/acklab/lessons"
	"github.com/acklab/acklab/web/internal/course/progress"
	"github.com/acklab/acklab/web/internal/model"
)

const (
	booksKept = 4
	// keptFor is how long a book stays that nobody asks for. An open page asks every few seconds.
	keptFor = 2 * time.Minute
	// seatsAtOnce is how many students' attempts one query reads.
	seatsAtOnce = 50
)

// Source is where a class's students and their attempts are stored.
type Source interface {
	// Roster lists a class's students, in no order.
	Roster(ctx context.Context, class string) ([]model.RosterEntry, error)
	// Attempts lists those of the students in some seats at some exercises, oldest first.
	Attempts(ctx context.Context, class string, seats, exercises []string) ([]model.AttemptSummary, error)
}

// Cache reads books, and of one that it has read lately only the rows that have changed.
// It is safe for concurrent use.
type Cache struct {
	Source Source

	mu    sync.Mutex
	books []cached // the latest used comes last
}

type cached struct {
	*Book
	used time.Time
}

// Read returns an assignment's book, up to date.
func (c *Cache) Read(ctx context.Context, course *lessons.Course, a model.Assignment) (*Book, error) {
	roster, err := c.Source.Roster(ctx, a.Class)
	if err != nil {
		return nil, err
	}
	b := &Book{Homework: progress.NewHomework(course, a)}
	known := c.rowsLike(b)
	b.Rows = make([]Row, len(roster))
	stale := map[string]*Row{}
	var seats []string
	for i, student := range ByName(roster) {
		if b.Rows[i] = known[student.Seat]; b.Rows[i].RosterEntry != student {
			b.Rows[i] = Row{RosterEntry: student, Cells: make([]Cell, len(b.Exercises))}
			stale[student.Seat], seats = &b.Rows[i], append(seats, student.Seat)
		}
	}
	ids, columns := progress.IDs(b.Exercises), map[string]int{}
	for column, id := range ids {
		columns[id] = column
	}
	for some := range slices.Chunk(seats, seatsAtOnce) {
		attempts, err := c.Source.Attempts(ctx, a.Class, some, ids)
		if err != nil {
			return nil, err
		}
		for _, w := range attempts {
			b.enter(stale[w.Seat], columns[w.Exercise], w)
		}
	}
	b.sum()
	c.keep(b)
	return b, nil
}

// rowsLike returns, by seat, the rows of a book that has the same columns and due date as b.
func (c *Cache) rowsLike(b *Book) map[string]Row {
	c.mu.Lock()
	defer c.mu.Unlock()
	rows := map[string]Row{}
	for _, old := range c.books {
		if old.ID == b.ID && old.Due.Equal(b.Due) && slices.Equal(old.Exercises, b.Exercises) {
			for _, row := range old.Rows {
				rows[row.Seat] = row
			}
		}
	}
	return rows
}

func (c *Cache) keep(b *Book) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.books = append(slices.DeleteFunc(c.books, func(old cached) bool { return old.ID == b.ID }), cached{b, time.Now()})
	c.books = slices.Delete(c.books, 0, max(0, len(c.books)-booksKept))
}

// Sweep forgets the books that nobody has open.
func (c *Cache) Sweep() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.books = slices.DeleteFunc(c.books, func(old cached) bool { return time.Since(old.used) > keptFor })
}
