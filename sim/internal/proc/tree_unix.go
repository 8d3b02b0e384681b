//go:build unix

package proc

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// ownGroup keeps the terminal's Ctrl-C from the child, and lets one signal reach all that it starts.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// tree is a process that leads a group.
type tree int

func newTree(p *os.Process) tree { return tree(p.Pid) }

func (t tree) kill() {
	// Those that have left the group can be found only while their parents live.
	for _, pid := range append([]int{-int(t)}, descendants(int(t))...) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // fails if it has gone already
	}
}

// CanTerminate says whether this system has SIGTERM.
const CanTerminate = true

// terminate signals one process, or the whole group if pid is 0.
func (t tree) terminate(pid int) {
	_ = syscall.Kill(cmp.Or(pid, -int(t)), syscall.SIGTERM) // fails if it has gone already
}

// watchdog is a shell that kills the groups it was told of when its input ends,
// as it does however this process dies. It is nil on a system with no shell.
type watchdog struct {
	cmd *exec.Cmd
	in  io.WriteCloser
}

const watchdogScript = `
groups=" "
while read -r verb group; do
	case $verb in
	add) groups="$groups$group " ;;
	remove) groups="${groups%% $group *} ${groups#* $group }" ;;
	stop) exit ;;
	esac
done
for group in $groups; do kill -s KILL -- "-$group"; done
for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do
	file=${file#/proc/}
	kill -s KILL "${file%/environ}"
done`

func startWatchdog(mark string) *watchdog {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "acklab-watchdog", mark)
	cmd.SysProcAttr = ownGroup()
	in, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	return &watchdog{cmd, in}
}

func (w *watchdog) tell(verb string, group int) {
	if w != nil {
		fmt.Fprintln(w.in, verb, group)
	}
}

func (w *watchdog) add(group int)    { w.tell("add", group) }
func (w *watchdog) remove(group int) { w.tell("remove", group) }

func (w *watchdog) stop() {
	if w != nil {
		w.tell("stop", 0)
		w.in.Close()
		_ = w.cmd.Wait() // it has nothing to report
	}
}
