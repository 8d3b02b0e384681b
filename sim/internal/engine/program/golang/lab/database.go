package lab

import "github.com/acklab/acklab/sim/internal/engine/program"

// Database is the one outside Redis. The error of any call is a lost connection, after which the call may or may not have been made.
type Database struct{}

// Row is one of a table's.
type Row struct{ Key, Value string }

func write(name string, writes ...program.Write) (bool, error) {
	reply, err := call(program.Request{Kind: program.Database, Name: name, Writes: writes})
	return reply.Int == 1, err
}

func accepting(name string, queue []string) program.Write {
	w := program.Write{Name: program.Accept, Key: name}
	if len(queue) > 0 {
		w.Table = queue[0]
	}
	return w
}

// Accept commits a message. It reports false if that had been accepted before.
func Accept(name string, queue ...string) (bool, error) {
	return write(program.Accept, accepting(name, queue))
}

// Put writes a row.
func (Database) Put(table, key, value string) error {
	_, err := write(program.Put, program.Write{Name: program.Put, Table: table, Key: key, Value: value})
	return err
}

// Delete removes a row.
func (Database) Delete(table, key string) error {
	_, err := write(program.Delete, program.Write{Name: program.Delete, Table: table, Key: key})
	return err
}

// Get returns the value of a row, and whether there is one.
func (Database) Get(table, key string) (string, bool, error) {
	reply, err := call(program.Request{Kind: program.Database, Name: program.Get, Args: []string{table, key}})
	return reply.Str, !reply.IsNil(), err
}

// Rows returns all of a table's, oldest first.
func (Database) Rows(table string) ([]Row, error) {
	reply, err := call(program.Request{Kind: program.Database, Name: program.Rows, Args: []string{table}})
	var rows []Row
	for i := 0; i+1 < len(reply.Elems); i += 2 {
		rows = append(rows, Row{reply.Elems[i].Str, reply.Elems[i+1].Str})
	}
	return rows, err
}

// Tx is a transaction. Its changes wait for Commit.
type Tx struct{ writes []program.Write }

// Begin returns an empty transaction.
func (Database) Begin() *Tx { return &Tx{} }

// Accept is to accept a message.
func (t *Tx) Accept(name string, queue ...string) {
	t.writes = append(t.writes, accepting(name, queue))
}

// Put is to write a row.
func (t *Tx) Put(table, key, value string) {
	t.writes = append(t.writes, program.Write{Name: program.Put, Table: table, Key: key, Value: value})
}

// Delete is to remove a row.
func (t *Tx) Delete(table, key string) {
	t.writes = append(t.writes, program.Write{Name: program.Delete, Table: table, Key: key})
}

// Commit makes all the changes. If a message had been accepted before, it makes none and reports false.
func (t *Tx) Commit() (bool, error) {
	writes := t.writes
	t.writes = nil
	return write(program.Commit, writes...)
}
