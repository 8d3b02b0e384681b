package socket

import (
	"fmt"
	"runtime/debug"
	"time"
)

// Task is work that a socket has done again and again, on one of a few goroutines that all sockets share.
//
// While Go collects garbage, each goroutine that allocates must first do a fixed share of that work, however little it allocates.
// The goroutines of thousands of sockets would together take both cores for it. So they only wait, and allocate nothing.
type Task struct {
	work  func()
	ended chan error // by a panic, or nil
}

// tasks is where the shared goroutines wait, each for as long as linger.
var tasks = make(chan *Task)

const linger = 100 * time.Millisecond

// NewTask returns a Task that calls work.
func NewTask(work func()) *Task { return &Task{work, make(chan error)} }

// Do returns when the work is done. It never waits for other work: if no goroutine is free, it starts one.
// A panic is passed on to the caller.
func (t *Task) Do() {
	select {
	case tasks <- t:
	default:
		go serveTasks(t)
	}
	if err := <-t.ended; err != nil {
		panic(err)
	}
}

func serveTasks(t *Task) {
	idle := time.NewTimer(linger)
	for {
		t.run()
		idle.Reset(linger)
		select {
		case t = <-tasks:
		case <-idle.C:
			return
		}
	}
}

func (t *Task) run() {
	defer func() {
		var err error
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v\n%s", thrown, debug.Stack())
		}
		t.ended <- err
	}()
	t.work()
}
