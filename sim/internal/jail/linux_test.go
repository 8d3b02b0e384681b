//go:build linux

package jail

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// state returns a process's state, such as "Z" for a zombie, or "" if it is gone.
func state(pid string) string {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	_, rest, _ := strings.Cut(string(stat), ") ")
	return rest[:min(len(rest), 1)]
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func TestKernelRefusesMemory(t *testing.T) {
	p := newPool(t, 1)
	do(t, p, "pid")
	child := p.idle[0]
	if _, err := p.Do(context.Background(), []byte("reserve"), nil); !errors.Is(err, ErrMemory) {
		t.Errorf("got %v", err)
	}
	if child.cmd.ProcessState.ExitCode() == exitMemory {
		t.Error("it was the watchdog that noticed")
	}
}

func TestAChildReachesNoFileAndNoListener(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "script")
	if err := os.WriteFile(file, []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	targets := []string{"read " + file, "write " + filepath.Join(dir, "new"), "run " + file}
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": filepath.Join(dir, "socket")} {
		listener, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		targets = append(targets, network+" "+listener.Addr().String())
	}
	p := newPool(t, 1)
	for _, target := range append(targets, "remove "+filepath.Join(dir, "new")) {
		if got := do(t, p, "reach "+target); !strings.Contains(got, "operation not permitted") {
			t.Errorf("%s, in a child: %s", target, got)
		}
		if got := reach(target); got != "<nil>" {
			t.Errorf("%s, outside: %s", target, got)
		}
	}
}

func TestIdleChildIsReaped(t *testing.T) {
	p := newPool(t, 1)
	p.linger = time.Millisecond
	pid := do(t, p, "pid")
	await(t, "the child is gone", func() bool { return state(pid) == "" })
}

func TestChildKilledWhileIdleIsReplaced(t *testing.T) {
	p := newPool(t, 1)
	pid := do(t, p, "pid")
	if err := p.idle[0].cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	await(t, "all its threads are dead", func() bool {
		threads, _ := os.ReadDir("/proc/" + pid + "/task")
		return state(pid) == "Z" && len(threads) <= 1
	})
	if got := do(t, p, "next"); got != "next" {
		t.Errorf("the next job gave %q", got)
	}
}

func TestChildrenEndWithTheirParent(t *testing.T) {
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		if signal.Ignored(sig) {
			continue // as in a shell's background job
		}
		t.Run(sig.String(), func(t *testing.T) {
			var complaints strings.Builder
			parent := exec.CommandContext(t.Context(), "/proc/self/exe")
			parent.Env, parent.Stderr, parent.SysProcAttr = []string{parentVariable + "=1"}, &complaints, ownGroup()
			out, err := parent.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := parent.Start(); err != nil {
				t.Fatal(err)
			}
			var busy, idle int
			if _, err := fmt.Fscan(out, &busy, &idle); err != nil {
				t.Fatal(err)
			}
			if group, _ := syscall.Getpgid(idle); group != idle {
				t.Errorf("child %d is in group %d, where Ctrl-C would reach it", idle, group)
			}
			if err := syscall.Kill(-parent.Process.Pid, sig); err != nil {
				t.Fatal(err)
			}
			_ = parent.Wait()
			for _, pid := range []string{fmt.Sprint(busy), fmt.Sprint(idle)} {
				await(t, "child "+pid+" is dead", func() bool { return state(pid) == "" || state(pid) == "Z" })
			}
			if complaints.Len() > 0 {
				t.Errorf("printed %q", &complaints)
			}
		})
	}
}
