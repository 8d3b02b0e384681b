package python

import (
	"go.starlark.net/starlark"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// pipeline queues commands until execute(), as redis-py's does.
type pipeline struct {
	object
	proc        *process
	transaction bool
	immediate   bool // between watch() and multi(), commands are sent at once
	queued      []call
}

func (p *process) newPipeline(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	pipe := &pipeline{proc: p, transaction: true}
	return pipe, starlark.UnpackArgs("pipeline", args, kwargs, "transaction?", &pipe.transaction)
}

func (*pipeline) String() string { return "a pipeline" }
func (*pipeline) Type() string   { return "Pipeline" }

func (*pipeline) AttrNames() []string { return append(methods().Keys(), "execute", "multi") }

func (p *pipeline) Attr(name string) (starlark.Value, error) {
	switch name {
	case "execute":
		return method(p.execute).named(name), nil
	case "multi":
		return method(func(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			p.transaction, p.immediate = true, false
			return starlark.None, starlark.UnpackArgs(name, args, kwargs)
		}).named(name), nil
	}
	return p.proc.commandMethod(p, name, p.add)
}

func (p *pipeline) add(c call) (starlark.Value, error) {
	if c.shape == "WATCH" || p.immediate {
		p.immediate = c.shape != "UNWATCH"
		return p.proc.send(c)
	}
	p.queued = append(p.queued, c)
	return p, nil
}

func (p *pipeline) execute(args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	raise := true
	if err := starlark.UnpackArgs("execute", args, kwargs, "raise_on_error?", &raise); err != nil {
		return nil, err
	}
	calls := p.queued
	p.queued, p.immediate = nil, false
	replies, err := p.flush(calls)
	if err != nil {
		return nil, err
	}
	results := make([]starlark.Value, len(calls))
	for i, c := range calls {
		if replies[i].IsError() && !raise {
			results[i] = starlark.String(replies[i].Str)
		} else if results[i], err = p.proc.result(c, replies[i]); err != nil {
			return nil, err
		}
	}
	return starlark.NewList(results), nil
}

// flush sends calls and returns one reply for each.
func (p *pipeline) flush(calls []call) ([]resp.Value, error) {
	atomic := p.transaction && len(calls) > 0
	sent := calls
	if atomic {
		sent = append(append([]call{{args: []string{"MULTI"}}}, calls...), call{args: []string{"EXEC"}})
	}
	replies := make([]resp.Value, len(sent))
	for i, c := range sent {
		var err error
		if replies[i], err = p.proc.ask(program.Request{Args: c.args}); err != nil {
			return nil, err
		}
	}
	if !atomic {
		return replies, nil
	}
	for _, reply := range replies {
		if reply.IsError() {
			return nil, program.Failure(reply.Str)
		}
	}
	exec := replies[len(replies)-1]
	if len(exec.Elems) != len(calls) {
		return nil, program.Failure("Watched variable changed.")
	}
	return exec.Elems, nil
}
