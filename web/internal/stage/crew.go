package stage

import (
	"fmt"
	"runtime/debug"
	"time"
)

// crew does the work of all sockets on a few goroutines, and starts more whenever none is free.
//
// While Go collects garbage, each goroutine that allocates must first do a fixed share of that work, however little it allocates.
// Thousands of sockets would each pay it, and together take both cores. Each would also keep a stack deep enough to draw with.
type crew struct{ tasks chan *task }

// task is work that one socket has done again and again. Handing it over allocates nothing.
type task struct {
	work  func()
	ended chan error // by a panic, or nil
}

// crewLinger is how long a goroutine waits for another task.
const crewLinger = 100 * time.Millisecond

var drawers = crew{make(chan *task)}

func newTask(work func()) *task { return &task{work, make(chan error)} }

// do returns when t is done. A panic is passed on to the caller, where it ends only that request.
func (c crew) do(t *task) {
	select {
	case c.tasks <- t:
	default:
		go c.serve(t)
	}
	if err := <-t.ended; err != nil {
		panic(err)
	}
}

func (c crew) serve(t *task) {
	idle := time.NewTimer(crewLinger)
	for {
		t.run()
		idle.Reset(crewLinger)
		select {
		case t = <-c.tasks:
		case <-idle.C:
			return
		}
	}
}

func (t *task) run() {
	defer func() {
		var err error
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v\n%s", thrown, debug.Stack())
		}
		t.ended <- err
	}()
	t.work()
}
