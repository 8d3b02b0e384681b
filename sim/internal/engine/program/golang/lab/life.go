// Package lab is what a Go program runs on: its go-redis client, its clock, its job and its database.
// Package golang rewrites a program so that it calls this package wherever it would wait or take a chance.
package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"reflect"
	"runtime"
	"sync"

	"github.com/goplus/ixgo"
	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Interpreter is locked while a program is compiled, since that changes tables which running programs read.
var Interpreter sync.RWMutex

// Program is a compiled program. Its lives share one interpreter.
type Program struct {
	Run func(ctx context.Context, rdb *redis.Client, me string) error
	// Globals point to its package-level variables. Each life puts its own values there while it runs, and calls Init first.
	Globals []reflect.Value
	Init    func()

	usingGlobals sync.Mutex
}

// life is one run of a program, on a goroutine of its own.
type life struct {
	program *Program
	env     program.Env
	globals []reflect.Value
	vars    map[string]any

	next  func() (program.Request, bool)
	stop  func()
	yield func(program.Request) bool
	reply resp.Value

	over bool // no more of the program may run, not even a deferred call
	err  error

	calls   calls
	clock   clock
	network network
	chance  *rand.Rand // made at its first use
	draws   int
	choices int // among channels that were ready together
}

// lives has each life by the ID of its goroutine, which is how a function of this package knows who has called it.
var lives sync.Map

func current() *life {
	l, _ := lives.Load(ixgo.GoroutineID())
	return l.(*life)
}

// Start prepares a life, which first runs on Resume.
func (p *Program) Start(env program.Env) program.Process {
	l := &life{program: p, env: env}
	l.clock.life, l.network.life = l, l
	for _, global := range p.Globals {
		l.globals = append(l.globals, reflect.New(global.Type().Elem()))
	}
	l.next, l.stop = iter.Pull(l.run)
	return l
}

func (l *life) run(yield func(program.Request) bool) {
	l.yield = yield
	lives.Store(ixgo.GoroutineID(), l)
	defer lives.Delete(ixgo.GoroutineID())
	rdb := l.network.client()
	rdb.AddHook(timeoutGuard{l})
	defer rdb.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	thrown := catch(func() {
		if l.program.Init != nil {
			l.program.Init()
		}
		l.end(failure("", l.program.Run(ctx, rdb, l.env.Me)))
	})
	if !l.over {
		// To describe the value may call the program's own methods, which may panic in their turn.
		catch(func() { l.end(l.panicked(thrown)) })
		l.end(l.panicked("a value that panics when it is printed"))
	}
}

func catch(f func()) (thrown any) {
	defer func() { thrown = recover() }()
	f()
	return nil
}

// failure is how a life ends that gives up with an error, which may be nil.
func failure(prefix string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF):
		return program.Failure(fmt.Sprintf("%s%v (%s)", prefix, err, program.ConnectionLost.Str))
	}
	return program.Failure(prefix + err.Error())
}

// panicked takes a panic with an error as giving up, and any other as a mistake in the program.
func (l *life) panicked(thrown any) error {
	if own, ok := thrown.(ixgo.PanicError); ok {
		thrown = own.Value
	}
	_, isFault := thrown.(runtime.Error)
	if err, ok := thrown.(error); ok && !isFault {
		return failure("panic: ", err)
	}
	return &program.Error{Line: l.calls.lineOfPanic(), Col: 1, Msg: fmt.Sprint("panic: ", thrown)}
}

// end notes why the life is over, unless it is over already.
func (l *life) end(err error) {
	if !l.over {
		l.over, l.err = true, err
	}
}

// errOver unwinds the goroutine of a life that is over. A program cannot recover from it, since each statement throws it again.
var errOver = errors.New("the program has ended")

// exit ends the life at once, as os.Exit would.
func (l *life) exit(err error) {
	l.end(err)
	panic(errOver)
}

// fail ends the life for a mistake at its present line.
func (l *life) fail(format string, args ...any) {
	l.exit(&program.Error{Line: l.calls.line(), Col: 1, Msg: fmt.Sprintf(format, args...)})
}

// try makes a request. It reports false if the life is over. It is for calls from go-redis, which may hold a lock.
func (l *life) try(request program.Request) (resp.Value, bool) {
	request.Line, request.ReadClock, l.clock.read = l.calls.line(), l.clock.read, false
	if l.over || !l.yield(request) {
		l.end(nil)
		return resp.Nil, false
	}
	l.calls.statements = 0
	l.clock.expireContexts()
	return l.reply, true
}

// ask makes a request, and does not return if the life is over.
func (l *life) ask(request program.Request) resp.Value {
	reply, ok := l.try(request)
	if !ok {
		l.exit(nil)
	}
	return reply
}

func isLost(reply resp.Value) bool { return reply.IsError() && reply.Str == program.ConnectionLost.Str }

// enter gives the interpreter to l, until leave.
func (l *life) enter() {
	Interpreter.RLock()
	if l.globals != nil {
		l.program.usingGlobals.Lock()
		copyValues(l.program.Globals, l.globals)
	}
}

func (l *life) leave() {
	if l.globals != nil {
		copyValues(l.globals, l.program.Globals)
		l.program.usingGlobals.Unlock()
	}
	Interpreter.RUnlock()
}

func copyValues(to, from []reflect.Value) {
	for i := range to {
		to[i].Elem().Set(from[i].Elem())
	}
}

func (l *life) Resume(reply resp.Value) (program.Request, bool) {
	l.enter()
	defer l.leave()
	l.reply = reply
	return l.next()
}

func (l *life) Stop() {
	l.enter()
	defer l.leave()
	l.stop()
}

func (l *life) Err() error { return l.err }
