package fate

import (
	"cmp"
	"slices"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

// The limits of a Database.
const (
	maxRows       = 1000
	maxTableBytes = 1 << 20
)

// Database is the one outside Redis, which survives every crash. It has the messages that have been accepted, and tables.
type Database struct {
	Tables []*Table // in the order of their first rows

	accepted    map[string]bool
	rows, bytes int
}

// Table has its rows in the order in which they were added.
type Table struct {
	Name string
	Rows []Row
}

// Row is a key with its value.
type Row struct{ Key, Value string }

func (d *Database) table(name string) *Table {
	if i := slices.IndexFunc(d.Tables, func(t *Table) bool { return t.Name == name }); i >= 0 {
		return d.Tables[i]
	}
	return &Table{Name: name}
}

func (t *Table) index(key string) int {
	return slices.IndexFunc(t.Rows, func(r Row) bool { return r.Key == key })
}

func (d *Database) put(w program.Write) {
	t := d.table(w.Table)
	if !slices.Contains(d.Tables, t) {
		d.Tables = append(d.Tables, t)
		d.rows, d.bytes = d.rows+1, d.bytes+len(t.Name) // a table stays, so it counts as a row
	}
	if i := t.index(w.Key); i >= 0 {
		d.bytes += len(w.Value) - len(t.Rows[i].Value)
		t.Rows[i].Value = w.Value
		return
	}
	t.Rows = append(t.Rows, Row{w.Key, w.Value})
	d.rows, d.bytes = d.rows+1, d.bytes+len(w.Key)+len(w.Value)
}

func (d *Database) delete(w program.Write) {
	t := d.table(w.Table)
	if i := t.index(w.Key); i >= 0 {
		d.rows, d.bytes = d.rows-1, d.bytes-len(w.Key)-len(t.Rows[i].Value)
		t.Rows = slices.Delete(t.Rows, i, i+1)
	}
}

// Query answers a program's read of the database: all the rows of a table, or with a key the value of one.
func (h *Holder) Query(table string, key ...string) resp.Value {
	t := h.ledger.Database.table(table)
	if len(key) > 0 {
		if i := t.index(key[0]); i >= 0 {
			return resp.Bulk(t.Rows[i].Value)
		}
		return resp.Nil
	}
	var pairs []string
	for _, row := range t.Rows {
		pairs = append(pairs, row.Key, row.Value)
	}
	h.carry("db "+table, h.ledger.Messages.mentioned(pairs...))
	return resp.Bulks(pairs...)
}

// Commit makes all of the writes, or none if one of them accepts a message that has been accepted before.
// It returns the messages that are owed from now on. The error is for a mistake in the program.
func (h *Holder) Commit(writes []program.Write) (accepted Move, committed bool, err error) {
	l, d := h.ledger, &h.ledger.Database
	if err := l.admit(writes); err != nil {
		return Move{}, false, err
	}
	if slices.ContainsFunc(writes, func(w program.Write) bool { return w.Name == program.Accept && d.accepted[w.Key] }) {
		return Move{}, false, nil
	}
	for _, w := range writes {
		switch w.Name {
		case program.Put:
			d.put(w)
		case program.Delete:
			d.delete(w)
		case program.Accept:
			queue := cmp.Or(w.Table, l.sc.Queues[0])
			l.Messages.add(queue, w.Key)
			d.accepted[w.Key] = true
			h.carried = append(h.carried, carried{name: w.Key})
			if l.Audit != nil {
				note(&l.Audit.keys, queue)
			}
			accepted = Move{Accepted, queue, append(accepted.Names, w.Key)}
		}
	}
	return accepted, true, nil
}

func (l *Ledger) admit(writes []program.Write) error {
	rows, bytes := l.Database.rows, l.Database.bytes
	for _, w := range writes {
		switch {
		case w.Name == program.Put:
			rows, bytes = rows+1, bytes+len(w.Table)+len(w.Key)+len(w.Value)
		case w.Name != program.Accept:
		case l.sc.Queues == nil || w.Table != "" && !l.Messages.follows(w.Table):
			return reason.AcceptNeedsQueue
		case l.Messages.bytes >= MaxBytes:
			return reason.TooManyAccepted.With("mib", MaxBytes>>20)
		}
	}
	if rows > max(maxRows, l.Database.rows) || bytes > maxTableBytes {
		return reason.DatabaseFull.With("rows", maxRows, "mib", maxTableBytes>>20)
	}
	return nil
}
