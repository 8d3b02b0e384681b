package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// SeesThreads says whether Busy can tell anything on this system.
var SeesThreads = syscall.Access("/proc/thread-self/children", 0) == nil

// names lists a folder of /proc. Here and below, what cannot be read has ended.
func names(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	all, _ := f.Readdirnames(0)
	return all
}

// head reads the start of a file with three system calls, since it is done for each thread before each jump.
func head(file string, buffer []byte) []byte {
	fd, err := syscall.Open(file, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	n, _ := syscall.Read(fd, buffer)
	return buffer[:max(n, 0)]
}

// walk visits the folder of each thread of a process and of its descendants, until visit returns false.
func walk(pid int, visit func(pid int, thread string) bool) bool {
	var buffer [4096]byte
	tasks := "/proc/" + strconv.Itoa(pid) + "/task/"
	for _, thread := range names(tasks) {
		if !visit(pid, tasks+thread) {
			return false
		}
		for field := range strings.FieldsSeq(string(head(tasks+thread+"/children", buffer[:]))) {
			if child, err := strconv.Atoi(field); err == nil && !walk(child, visit) {
				return false
			}
		}
	}
	return true
}

func descendants(root int) (pids []int) {
	seen := map[int]bool{root: true}
	walk(root, func(pid int, _ string) bool {
		if !seen[pid] {
			seen[pid], pids = true, append(pids, pid)
		}
		return true
	})
	return pids
}

func busy(root int) bool {
	var buffer [128]byte
	return !walk(root, func(_ int, thread string) bool {
		state := stat(thread, buffer[:])
		return !bytes.HasPrefix(state, []byte(" R")) && !bytes.HasPrefix(state, []byte(" D"))
	})
}

// stat returns a process's or a thread's figures from its state on. Before that is
// the name, which is in brackets and may hold any character.
func stat(dir string, buffer []byte) []byte {
	text := head(dir+"/stat", buffer)
	return text[bytes.LastIndexByte(text, ')')+1:]
}

func computed(root int) (total time.Duration) {
	const (
		userTime, systemTime = 11, 12 // fields, counted from the state
		tick                 = 10 * time.Millisecond
	)
	var buffer [512]byte
	for _, pid := range append(descendants(root), root) {
		if fields := strings.Fields(string(stat("/proc/"+strconv.Itoa(pid), buffer[:]))); len(fields) > systemTime {
			user, _ := strconv.Atoi(fields[userTime])
			system, _ := strconv.Atoi(fields[systemTime])
			total += time.Duration(user+system) * tick
		}
	}
	return total
}

func resident(root int) (total int64) {
	const residentPages = 21 // a field, counted from the state
	var buffer [512]byte
	for _, pid := range append(descendants(root), root) {
		if fields := strings.Fields(string(stat("/proc/"+strconv.Itoa(pid), buffer[:]))); len(fields) > residentPages {
			pages, _ := strconv.ParseInt(fields[residentPages], 10, 64)
			total += pages * int64(os.Getpagesize())
		}
	}
	return total
}

// clientOf returns the topmost process of a tree that has a TCP connection to a port, or 0.
func clientOf(root, port int) int {
	below := descendants(root)
	if len(below) == 0 {
		return root // the tables of sockets are slow to read
	}
	const remoteAddress, inode = 2, 9 // fields
	sockets := map[string]bool{}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table)
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); len(fields) > inode && strings.HasSuffix(fields[remoteAddress], fmt.Sprintf(":%04X", port)) {
				sockets["socket:["+fields[inode]+"]"] = true
			}
		}
	}
	for _, pid := range append([]int{root}, below...) {
		files := "/proc/" + strconv.Itoa(pid) + "/fd/"
		for _, fd := range names(files) {
			if target, _ := os.Readlink(files + fd); sockets[target] {
				return pid
			}
		}
	}
	return 0
}

// killMarked kills the processes that have mark in their environment. One may
// fork as it is found, so the search is repeated.
func killMarked(mark string) {
	const searches = 20
	for n, found := 0, true; found && n < searches; n++ {
		found = false
		for _, name := range names("/proc") {
			pid, err := strconv.Atoi(name)
			if err != nil {
				continue
			}
			if env, _ := os.ReadFile("/proc/" + name + "/environ"); bytes.Contains(env, []byte(mark)) {
				found = syscall.Kill(pid, syscall.SIGKILL) == nil || found
			}
		}
	}
}
