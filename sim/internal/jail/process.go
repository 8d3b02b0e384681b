package jail

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

const startAllowance = 20 * time.Second

// process is the parent's end of one child.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	in            *bufio.Writer
	out           *bufio.Reader
	memory        int
	jobs          int // that it has done

	allowance  time.Duration // how much longer the parent will wait on it in this job
	killer     *time.Timer
	retirement *time.Timer
}

func spawn(title string, memory int) (*process, error) {
	c := &process{memory: memory, allowance: startAllowance}
	if err := c.start(title); err != nil {
		return nil, fmt.Errorf("cannot start a process for the job: %w", err)
	}
	c.in, c.out = bufio.NewWriter(c.stdin), bufio.NewReader(c.stdout)
	c.killer = time.AfterFunc(c.allowance, c.kill)
	if _, _, err := c.receive(); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *process) start(title string) error {
	path, err := executable()
	if err != nil {
		return err
	}
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		stdin.Close()
		return err
	}
	defer childOut.Close()
	c.stdin, c.stdout = stdin, stdout
	c.cmd = &exec.Cmd{
		Path: path, Args: []string{title}, Env: []string{},
		Stdin: childIn, Stdout: childOut, Stderr: childOut,
		SysProcAttr: ownGroup(),
	}
	if err = c.cmd.Start(); err != nil {
		stdin.Close()
		stdout.Close()
	}
	return err
}

// timed runs wait, which a kill ends, against the child's allowance.
func (c *process) timed(wait func()) {
	start := time.Now()
	c.killer.Reset(c.allowance)
	wait()
	c.killer.Stop()
	c.allowance -= time.Since(start)
}

func (c *process) send(body []byte) (err error) {
	c.timed(func() { err = writeFrame(c.in, frameInput, body) })
	return err
}

// receive returns the child's next frame, or ends it and says why there is none.
func (c *process) receive() (kind byte, body []byte, err error) {
	c.timed(func() { kind, body, err = readFrame(c.out, c.memory) })
	if err != nil || c.allowance <= 0 {
		return 0, nil, c.autopsy()
	}
	return kind, body, nil
}

// autopsy ends a child that has left the conversation, and returns the cause.
func (c *process) autopsy() error {
	late := c.allowance <= 0
	var output []byte
	c.allowance = time.Second
	c.timed(func() { output, _ = io.ReadAll(io.LimitReader(c.out, 1024)) })
	c.end()
	// Only the runtime's own verdict counts, not the stack traces after it.
	words, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n\n")
	switch code := c.cmd.ProcessState.ExitCode(); {
	case code == exitTime:
		return ErrTime
	case code == exitMemory:
		return ErrMemory
	case late:
		// It has not used its processor time, so the machine is to blame.
		return fmt.Errorf("%w: %w", ErrBusy, ErrTime)
	case strings.HasPrefix(words, "panic: "):
	case strings.Contains(words, "goroutine stack exceeds"):
		return ErrStack
	case outOfMemory(words):
		return ErrMemory
	}
	firstLine, _, _ := strings.Cut(words, "\n")
	return fmt.Errorf("%w: %s", ErrCrash, cmp.Or(firstLine, c.cmd.ProcessState.String()))
}

// outOfMemory recognises how Go, the C library and the race detector die when
// the kernel refuses them memory.
func outOfMemory(words string) bool {
	for _, sign := range []string{"out of memory", "cannot allocate", "failed to allocate", "address space", "pthread_create failed"} {
		if strings.Contains(words, sign) {
			return true
		}
	}
	return false
}

// kill may be called from any goroutine. It fails only if the child has gone already.
func (c *process) kill() { _ = c.cmd.Process.Kill() }

// end kills and reaps the child. It may be called again.
func (c *process) end() {
	if c.cmd.ProcessState != nil {
		return
	}
	c.kill()
	_ = c.cmd.Wait()
	c.stdin.Close()
	c.stdout.Close()
}
