package python

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// maxSteps is how many Starlark instructions a program may run between two requests.
const maxSteps = 2_000_000

// jsonModule has Python's names for Starlark's JSON.
var jsonModule = &starlarkstruct.Module{Name: "json", Members: starlark.StringDict{
	"loads": json.Module.Members["decode"],
	"dumps": json.Module.Members["encode"],
}}

var errStopped = errors.New("stopped")

// process is one run of a program.
type process struct {
	thread *starlark.Thread
	next   func() (program.Request, bool)
	stop   func()
	yield  func(program.Request) bool
	reply  resp.Value
	conns  int
	err    error
}

func start(code *starlark.Program, env program.Env) *process {
	proc := &process{thread: &starlark.Thread{}}
	proc.thread.Print = func(_ *starlark.Thread, text string) {
		_, _ = proc.ask(program.Request{Kind: program.Print, Name: text}) // a failed ask has cancelled the thread
	}
	db := &database{proc: proc}
	globals := starlark.StringDict{
		"r":       &client{proc: proc},
		"me":      starlark.String(env.Me),
		"sleep":   starlark.NewBuiltin("sleep", proc.sleep),
		"work":    starlark.NewBuiltin("work", proc.work),
		"attempt": starlark.NewBuiltin("attempt", attempt),
		"accept":  method(db.accept).named("accept"),
		"db":      db,
		"json":    jsonModule,
	}
	for name, value := range env.Vars {
		globals[name] = fromVar(value)
	}
	proc.next, proc.stop = iter.Pull(func(yield func(program.Request) bool) {
		proc.yield = yield
		_, err := code.Init(proc.thread, globals)
		proc.err = cmp.Or(proc.err, ending(err))
	})
	return proc
}

func (p *process) Resume(reply resp.Value) (program.Request, bool) {
	p.reply = reply
	p.thread.SetMaxExecutionSteps(p.thread.ExecutionSteps() + maxSteps)
	return p.next()
}

func (p *process) Err() error { return p.err }

func (p *process) Stop() { p.stop() }

func (p *process) ask(req program.Request) (resp.Value, error) {
	if req.Line == 0 {
		req.Line = p.line()
	}
	if !p.yield(req) {
		p.thread.Cancel(errStopped.Error())
		return resp.Nil, errStopped
	}
	if p.reply.IsError() && p.reply.Str == program.ConnectionLost.Str {
		return resp.Nil, program.Failure(p.reply.Str)
	}
	return p.reply, nil
}

// raise ends the program with an error that arose where Starlark takes none, as in an iterator.
func (p *process) raise(err error) {
	if failure, ok := errors.AsType[program.Failure](err); ok {
		p.err = failure
		p.thread.Cancel(failure.Error())
	}
}

func (p *process) line() int {
	for depth := range p.thread.CallStackDepth() {
		if pos := p.thread.CallFrame(depth).Pos; pos.Filename() == fileName {
			return int(pos.Line)
		}
	}
	return 0
}

var unsetVar = regexp.MustCompile(`predeclared variable (\w+) is uninitialized`)

func ending(err error) error {
	var refused program.Failure
	var evalErr *starlark.EvalError
	switch {
	case errors.As(err, &refused):
		return refused
	case !errors.As(err, &evalErr):
		return err
	}
	e := &program.Error{Line: 1, Col: 1}
	for _, frame := range evalErr.CallStack {
		if frame.Pos.Filename() == fileName {
			e = errorAt(frame.Pos, "")
		}
	}
	e.Msg = evalErr.Msg
	switch unset := unsetVar.FindStringSubmatch(e.Msg); {
	case unset != nil:
		e.Msg = fmt.Sprintf("undefined: %s; give it in this actor's `vars`", unset[1])
	case strings.Contains(e.Msg, "too many steps"):
		e.Msg = fmt.Sprintf("the program was stopped after %d steps without a command, work() or sleep(); look for a loop that never ends", maxSteps)
	case strings.Contains(e.Msg, "out of range"):
		e.Msg += "; a read that finds nothing returns an empty list, so test it first"
	case strings.Contains(e.Msg, "not in dict"):
		e.Msg += "; check the name, or use .get()"
	case strings.Contains(e.Msg, "string") && strings.Contains(e.Msg, "int"):
		e.Msg += "; fields and vars are text, so convert with int() or str()"
	}
	return e
}

func (p *process) sleep(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var seconds starlark.Value
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "seconds", &seconds); err != nil {
		return nil, err
	}
	ms, err := millis(seconds)
	if err != nil {
		return nil, fmt.Errorf("sleep: %w", err)
	}
	_, err = p.ask(program.Request{Kind: program.Sleep, Millis: ms})
	return starlark.None, err
}

func millis(seconds starlark.Value) (int64, error) {
	s, ok := starlark.AsFloat(seconds)
	if !ok || math.IsNaN(s) || s < 0 || s > 1e9 {
		return 0, fmt.Errorf("got %s %s, want an int or float from 0 to 1000000000 seconds", seconds.Type(), seconds)
	}
	return int64(math.Round(s * 1000)), nil
}

func (p *process) work(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var name, key starlark.Value
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "name", &name, "key??", &key); err != nil {
		return nil, err
	}
	req := program.Request{Kind: program.Work}
	var err error
	if req.Name, err = encode(name); err == nil && key != nil {
		req.Key, err = encode(key)
	}
	if err != nil {
		return nil, fmt.Errorf("work: %w", err)
	}
	reply, err := p.ask(req)
	return starlark.Bool(reply.Int == 1), err
}

func attempt(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	if len(args) == 0 {
		return nil, errors.New("attempt: give a function and then its arguments, as in attempt(r.get, \"key\")")
	}
	value, err := starlark.Call(thread, args[0], args[1:], kwargs)
	if refused := program.Failure(""); errors.As(err, &refused) {
		return starlark.Tuple{starlark.None, starlark.String(refused)}, nil
	}
	return starlark.Tuple{value, starlark.None}, err
}

func fromVar(value any) starlark.Value {
	switch v := value.(type) {
	case []any:
		elems := make([]starlark.Value, len(v))
		for i, e := range v {
			elems[i] = fromVar(e)
		}
		return starlark.NewList(elems)
	case map[string]any:
		dict := starlark.NewDict(len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			_ = dict.SetKey(starlark.String(key), fromVar(v[key])) // a new dict takes any string
		}
		return dict
	default:
		return starlark.String(fmt.Sprint(v))
	}
}
