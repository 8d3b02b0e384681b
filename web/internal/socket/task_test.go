package socket

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestNoTaskWaitsForAnother(t *testing.T) {
	var begun, ended sync.WaitGroup
	var done atomic.Int32
	begun.Add(100)
	for range 100 {
		ended.Go(NewTask(func() {
			begun.Done()
			begun.Wait() // for ever, unless all run at once
			done.Add(1)
		}).Do)
	}
	if ended.Wait(); done.Load() != 100 {
		t.Errorf("Do has returned 100 times, and %d tasks are done", done.Load())
	}
}

func TestATasksPanicReachesItsCaller(t *testing.T) {
	defer func() {
		if thrown := fmt.Sprint(recover()); !strings.HasPrefix(thrown, "broken\n") || !strings.Contains(thrown, "task_test.go") {
			t.Errorf("got %s", thrown)
		}
	}()
	NewTask(func() { panic("broken") }).Do()
}
