package socket

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestNoTaskWaitsForAnother(t *testing.T) {
	var begun, ended sync.WaitGroup
	begun.Add(100)
	for range 100 {
		ended.Go(NewTask(func() {
			begun.Done()
			begun.Wait()
		}).Do)
	}
	ended.Wait()
}

func TestATasksPanicReachesItsCaller(t *testing.T) {
	defer func() {
		if thrown := fmt.Sprint(recover()); !strings.HasPrefix(thrown, "broken\n") || !strings.Contains(thrown, "task_test.go") {
			t.Errorf("got %s", thrown)
		}
	}()
	NewTask(func() { panic("broken") }).Do()
}
