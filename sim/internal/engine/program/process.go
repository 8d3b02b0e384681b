package program

import (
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

	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/words/reason"
)

// maxSteps is how many Starlark instructions a program may run between two requests.
const maxSteps = 2_000_000

// Kind says what a request asks for.
type Kind uint8

// The kinds of request, each with the reply that resumes it.
const (
	Command  Kind = iota // send Args on Conn; its reply
	Work                 // perform the job for Name; 1 on success, else 0
	Sleep                // wait Millis; nil
	Receive              // take a push from Conn, waiting up to Millis; the push or nil
	Hangup               // close Conn; nil
	Print                // log Name; nil
	Database             // do what Name says, in the database outside Redis
)

// Forever is the Millis of a Receive with no timeout.
const Forever = -1

// Request is one thing that a program asks of the world.
type Request struct {
	Kind   Kind
	Line   int
	Conn   int // 0 is r's connection; each pubsub() has the next number
	Args   []string
	Name   string
	Key    string // the idempotency key of Work, or ""
	Millis int64
	Writes []Write
}

// Bytes is the length of the request's texts.
func (r *Request) Bytes() int {
	total := len(r.Name) + len(r.Key)
	for _, arg := range r.Args {
		total += len(arg)
	}
	for _, w := range r.Writes {
		total += len(w.Name) + len(w.Table) + len(w.Key) + len(w.Value)
	}
	return total
}

// ConnectionLost answers any request whose connection broke. The call that made it fails with this error.
var ConnectionLost = resp.Error(reason.ConnectionLost.Error())

// jsonModule has Python's names for Starlark's JSON.
var jsonModule = &starlarkstruct.Module{Name: "json", Members: starlark.StringDict{
	"loads": json.Module.Members["decode"],
	"dumps": json.Module.Members["encode"],
}}

// RedisError is an error reply, or a lost connection. It ends a program that does not catch it with attempt.
type RedisError string

func (e RedisError) Error() string { return string(e) }

var errStopped = errors.New("stopped")

// Process is one run of a program.
type Process struct {
	thread *starlark.Thread
	next   func() (Request, bool)
	stop   func()
	yield  func(Request) bool
	reply  resp.Value
	conns  int
	err    error
}

// Start prepares a process, which first runs on Resume. A value in vars is a
// string, or a []any or map[string]any of such values.
func (p *Program) Start(me string, vars map[string]any) *Process {
	proc := &Process{thread: &starlark.Thread{}}
	proc.thread.Print = func(_ *starlark.Thread, text string) {
		_, _ = proc.ask(Request{Kind: Print, Name: text}) // a failed ask has cancelled the thread
	}
	db := &database{proc: proc}
	globals := starlark.StringDict{
		"r":       &client{proc: proc},
		"me":      starlark.String(me),
		"sleep":   starlark.NewBuiltin("sleep", proc.sleep),
		"work":    starlark.NewBuiltin("work", proc.work),
		"attempt": starlark.NewBuiltin("attempt", attempt),
		"accept":  method(db.accept).named("accept"),
		"db":      db,
		"json":    jsonModule,
	}
	for name, value := range vars {
		globals[name] = fromVar(value)
	}
	proc.next, proc.stop = iter.Pull(func(yield func(Request) bool) {
		proc.yield = yield
		_, err := p.code.Init(proc.thread, globals)
		proc.err = ending(err)
	})
	return proc
}

// Resume answers the last request and runs to the next. It reports false when
// the program has ended.
func (p *Process) Resume(reply resp.Value) (Request, bool) {
	p.reply = reply
	p.thread.SetMaxExecutionSteps(p.thread.ExecutionSteps() + maxSteps)
	return p.next()
}

// Err says why Resume reported false: nil, a RedisError, or an *Error.
func (p *Process) Err() error { return p.err }

// Stop ends the process where it is.
func (p *Process) Stop() { p.stop() }

func (p *Process) ask(req Request) (resp.Value, error) {
	if req.Line == 0 {
		req.Line = p.line()
	}
	if !p.yield(req) {
		p.thread.Cancel(errStopped.Error())
		return resp.Nil, errStopped
	}
	if p.reply.IsError() && p.reply.Str == ConnectionLost.Str {
		return resp.Nil, RedisError(p.reply.Str)
	}
	return p.reply, nil
}

func (p *Process) line() int {
	for depth := range p.thread.CallStackDepth() {
		if pos := p.thread.CallFrame(depth).Pos; pos.Filename() == fileName {
			return int(pos.Line)
		}
	}
	return 0
}

var unsetVar = regexp.MustCompile(`predeclared variable (\w+) is uninitialized`)

func ending(err error) error {
	var refused RedisError
	var evalErr *starlark.EvalError
	switch {
	case errors.As(err, &refused):
		return refused
	case !errors.As(err, &evalErr):
		return err
	}
	e := &Error{Line: 1, Col: 1}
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

func (p *Process) sleep(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var seconds starlark.Value
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "seconds", &seconds); err != nil {
		return nil, err
	}
	ms, err := millis(seconds)
	if err != nil {
		return nil, fmt.Errorf("sleep: %w", err)
	}
	_, err = p.ask(Request{Kind: Sleep, Millis: ms})
	return starlark.None, err
}

func millis(seconds starlark.Value) (int64, error) {
	s, ok := starlark.AsFloat(seconds)
	if !ok || math.IsNaN(s) || s < 0 || s > 1e9 {
		return 0, fmt.Errorf("got %s %s, want an int or float from 0 to 1000000000 seconds", seconds.Type(), seconds)
	}
	return int64(math.Round(s * 1000)), nil
}

func (p *Process) work(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var name, key starlark.Value
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "name", &name, "key??", &key); err != nil {
		return nil, err
	}
	req := Request{Kind: Work}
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
	if refused := RedisError(""); errors.As(err, &refused) {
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
