package python

import (
	"fmt"

	"go.starlark.net/starlark"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/spell"
)

// database is db, or a transaction that db has begun.
type database struct {
	object
	proc          *process
	isTransaction bool
	writes        []program.Write // of a transaction, until its commit
}

func (*database) Type() string { return "Database" }

func (d *database) String() string {
	if d.isTransaction {
		return "a transaction"
	}
	return "db"
}

func (d *database) AttrNames() []string {
	if d.isTransaction {
		return []string{"accept", "commit", "delete", "put"}
	}
	return []string{"delete", "get", "put", "rows", "transaction"}
}

func (d *database) Attr(name string) (starlark.Value, error) {
	methods := map[string]method{"put": d.put, "delete": d.delete}
	if d.isTransaction {
		methods["accept"], methods["commit"] = d.accept, d.commit
	} else {
		methods["get"], methods["rows"], methods["transaction"] = d.get, d.rows, d.transaction
	}
	if m, ok := methods[name]; ok {
		return m.named(name), nil
	}
	return nil, fmt.Errorf("%s has no method %s; %s", d, name, spell.Hint(name, d.AttrNames()))
}

// text is a parameter that takes text or a number.
type text string

func (t *text) Unpack(v starlark.Value) error {
	s, err := encode(v)
	*t = text(s)
	return err
}

func (d *database) accept(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var name, queue text
	if err := starlark.UnpackArgs("accept", args, kwargs, "name", &name, "queue?", &queue); err != nil {
		return nil, err
	}
	return d.write(program.Write{Name: program.Accept, Table: string(queue), Key: string(name)})
}

func (d *database) put(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var table, key, value text
	if err := starlark.UnpackArgs("put", args, kwargs, "table", &table, "key", &key, "value?", &value); err != nil {
		return nil, err
	}
	return d.write(program.Write{Name: program.Put, Table: string(table), Key: string(key), Value: string(value)})
}

func (d *database) delete(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var table, key text
	if err := starlark.UnpackArgs("delete", args, kwargs, "table", &table, "key", &key); err != nil {
		return nil, err
	}
	return d.write(program.Write{Name: program.Delete, Table: string(table), Key: string(key)})
}

// write commits at once, unless d is a transaction.
func (d *database) write(w program.Write) (starlark.Value, error) {
	if d.isTransaction {
		d.writes = append(d.writes, w)
		return starlark.None, nil
	}
	return d.send(w.Name, []program.Write{w})
}

func (d *database) send(name string, writes []program.Write) (starlark.Value, error) {
	reply, err := d.proc.ask(program.Request{Kind: program.Database, Name: name, Writes: writes})
	return starlark.Bool(reply.Int == 1), err
}

func (d *database) transaction(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	return &database{proc: d.proc, isTransaction: true}, starlark.UnpackArgs("transaction", args, kwargs)
}

func (d *database) commit(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if err := starlark.UnpackArgs("commit", args, kwargs); err != nil {
		return nil, err
	}
	writes := d.writes
	d.writes = nil
	return d.send(program.Commit, writes)
}

func (d *database) get(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var table, key text
	if err := starlark.UnpackArgs("get", args, kwargs, "table", &table, "key", &key); err != nil {
		return nil, err
	}
	reply, err := d.proc.ask(program.Request{Kind: program.Database, Name: program.Get, Args: []string{string(table), string(key)}})
	return decode(reply), err
}

func (d *database) rows(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var table text
	if err := starlark.UnpackArgs("rows", args, kwargs, "table", &table); err != nil {
		return nil, err
	}
	reply, err := d.proc.ask(program.Request{Kind: program.Database, Name: program.Rows, Args: []string{string(table)}})
	return dictOf(reply), err
}

func dictOf(pairs resp.Value) *starlark.Dict {
	dict := starlark.NewDict(len(pairs.Elems) / 2)
	for i := 0; i+1 < len(pairs.Elems); i += 2 {
		_ = dict.SetKey(decode(pairs.Elems[i]), decode(pairs.Elems[i+1])) // a new dict takes any string
	}
	return dict
}
