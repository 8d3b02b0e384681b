package jail

import (
	"os"
	"runtime"
	"slices"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
)

// needed are the system calls of Go's runtime, of the C library's threads, and of the pipes that a child already has.
var needed = []string{
	"read", "write", "close", "fcntl", "fcntl64", "exit", "exit_group", "getpid", "gettid", "getrusage", "getrandom",
	"brk", "mmap", "mmap2", "munmap", "mprotect", "madvise", "mincore",
	"clone", "clone3", "futex", "futex_time64", "set_robust_list", "rseq", "sched_yield", "sched_getaffinity",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigreturn", "sigaltstack", "restart_syscall",
	"nanosleep", "clock_nanosleep", "clock_gettime", "clock_gettime64", "gettimeofday",
	"epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait", "eventfd2",
}

// confine makes every other system call fail, on all threads and for good.
func confine() error {
	own, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	allowed := seccomp.SyscallGroup{
		Action: seccomp.ActionAllow,
		Names: slices.DeleteFunc(slices.Clone(needed), func(name string) bool {
			_, exists := own.SyscallNames[name]
			return !exists
		}),
		// The runtime signals its own threads, to take a goroutine off the processor.
		NamesWithCondtions: []seccomp.NameWithConditions{{ //nolint:misspell // the library's own spelling
			Name: "tgkill", Conditions: []seccomp.Condition{{Argument: 0, Operation: seccomp.Equal, Value: uint64(os.Getpid())}},
		}},
	}
	runtime.LockOSThread() // no_new_privs is set on one thread, which must be the one that loads the filter
	defer runtime.UnlockOSThread()
	return seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true, Flag: seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{allowed}},
	})
}
