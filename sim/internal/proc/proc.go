// Package proc runs commands so that neither they nor their children are left behind.
package proc

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// drainTime is how long a killed process's output is waited for, since a child that got away may keep it open.
const drainTime = 200 * time.Millisecond

// Keeper starts processes, and sees to their end even if its own process is killed.
type Keeper struct {
	mark     string // a variable that all its processes inherit
	watchdog *watchdog
}

// NewKeeper returns a Keeper, which must be closed.
func NewKeeper() *Keeper {
	mark := "ACKLAB_GRADE=" + rand.Text()
	return &Keeper{mark: mark, watchdog: startWatchdog(mark)}
}

// Close kills whatever has left the tree of a process. Every process must have been killed.
func (k *Keeper) Close() {
	killMarked(k.mark)
	k.watchdog.stop()
}

// Process is a command with all that it has started.
type Process struct {
	pid    int
	tree   tree
	kill   sync.Once
	keeper *Keeper
	killed chan struct{}
	ended  chan struct{}
	status string

	terminated atomic.Bool
}

// Start runs a command with no input. Both of its outputs go to out, unless stdout is a file for that one.
func (k *Keeper) Start(command, env []string, dir string, out io.Writer, stdout *os.File) (*Process, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = dir, w, w, ownGroup()
	if stdout != nil {
		cmd.Stdout = stdout
	}
	cmd.Env = slices.Concat(cmd.Environ(), env, []string{k.mark})
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	p := &Process{pid: cmd.Process.Pid, tree: newTree(cmd.Process), keeper: k, killed: make(chan struct{}), ended: make(chan struct{})}
	k.watchdog.add(p.pid)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		defer r.Close()
		_, _ = io.Copy(out, r) // whatever ends the output, there is no more of it
	}()
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // the state says it all
		p.status = cmd.ProcessState.String()
		if p.terminated.Load() {
			// A wrapper may end at the signal, while what it has started is still tidying up.
			select {
			case <-drained:
			case <-p.killed:
			}
		}
		p.Kill()
		select {
		case <-drained:
		case <-time.After(drainTime):
		}
	}()
	return p, nil
}

// Kill ends the process and its descendants, and gives them no chance to tidy up.
func (p *Process) Kill() {
	p.kill.Do(func() {
		p.tree.kill()
		p.keeper.watchdog.remove(p.pid)
		close(p.killed)
	})
}

// Terminator returns a function that sends SIGTERM, if the system CanTerminate. That goes to the topmost process that is connected
// to a port of this machine, since a wrapper such as `go run` would not pass it on. If none can be found it goes to them all.
// The search is made now, because it can take longer than the moment that the signal is meant for.
func (p *Process) Terminator(port int) func() {
	client := clientOf(p.pid, port)
	return func() {
		p.terminated.Store(true)
		p.tree.terminate(client)
	}
}

// Succeeded is the status of a process that has ended well.
const Succeeded = "exit status 0"

// Wait returns how the process ended, as in "exit status 1". By then its descendants have been killed.
func (p *Process) Wait() string {
	<-p.ended
	return p.status
}

// Busy reports whether some thread of the process or its descendants wants the
// processor or the disk. It misses some or all of them unless SeesThreads.
func (p *Process) Busy() bool { return busy(p.pid) }

// Computed is the processor time that the process and its living descendants have used. It is 0 unless SeesThreads.
func (p *Process) Computed() time.Duration { return computed(p.pid) }

// Resident is the bytes of memory that the process and its descendants take. It is 0 unless SeesThreads.
func (p *Process) Resident() int64 { return resident(p.pid) }
