package proc

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ownGroup keeps the console's Ctrl-C from the child.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// tree is a job object, whose processes Windows kills when its handle is closed,
// as it is however this process dies. Without a job, only the first process is killed.
type tree struct {
	first *os.Process
	job   windows.Handle
}

func newTree(p *os.Process) tree {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return tree{first: p}
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = p.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return tree{p, job}
}

func (t tree) kill() {
	if t.job != 0 {
		_ = windows.CloseHandle(t.job)
	}
	_ = t.first.Kill() // fails if it has gone already
}

// CanTerminate says whether this system has SIGTERM.
const CanTerminate = false

func (tree) terminate(int) {}

// watchdog has no work where there are job objects.
type watchdog struct{}

func startWatchdog(string) *watchdog { return nil }
func (*watchdog) add(int)            {}
func (*watchdog) remove(int)         {}
func (*watchdog) stop()              {}
