package jail

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// How a child tells why it ended itself. None is 0, at which the race detector
// would keep it a second longer.
const (
	exitOrphan = 70 + iota
	exitTime
	exitMemory
)

const (
	watchInterval = 10 * time.Millisecond
	// A child keeps at most this share of its cap between jobs.
	idleShare = 3
)

// serve is the whole life of a child.
func serve(limits Limits, handler Handler) {
	runtime.GOMAXPROCS(1)
	debug.SetMaxStack(limits.Memory / 4)
	debug.SetGCPercent(200) // a search makes much garbage and keeps little
	debug.SetMemoryLimit(int64(limits.Memory) / 4 * 3)
	if err := capMemory(limits.Memory); err != nil {
		fmt.Fprintln(os.Stderr, "cannot cap memory:", err)
		os.Exit(1)
	}
	unconfined = confine()
	inputs := make(chan []byte)
	go listen(inputs, limits.Memory)
	go work(inputs, limits, handler)
	select {} // the main goroutine may be tied to a thread, so switching to it is slow
}

// unconfined is why the kernel has refused to confine this child, or nil.
var unconfined error

// Unconfined is for a job, in the child. It returns an error if this is Linux, and yet the child can reach files and the network.
func Unconfined() error { return unconfined }

// listen reads even while a job runs, because the end of the input is how a
// child learns, on any system, that its parent is gone.
func listen(inputs chan<- []byte, most int) {
	in := bufio.NewReader(pollableStdin())
	for {
		_, body, err := readFrame(in, most)
		if errors.Is(err, errTooLarge) {
			os.Exit(exitMemory)
		} else if err != nil {
			os.Exit(exitOrphan)
		}
		inputs <- body
	}
}

func work(inputs <-chan []byte, limits Limits, handler Handler) {
	out := bufio.NewWriter(os.Stdout)
	send := func(kind byte, body []byte) {
		if writeFrame(out, kind, body) != nil {
			os.Exit(exitOrphan)
		}
	}
	ask := func(request []byte) []byte {
		send(frameRequest, request)
		return <-inputs
	}
	dog := newWatchdog(limits)
	send(frameReady, nil)
	for job := range inputs {
		dog.start()
		result := handler(job, ask)
		held := dog.stop()
		send(frameResult, result)
		if held > limits.Memory/idleShare {
			debug.FreeOSMemory()
		}
	}
}

// Spent is for the start of a job, in the child. The function that it returns reports whether the job has used that share of its time.
func (p *Pool) Spent(share float64) func() bool {
	deadline := processorTime() + time.Duration(share*float64(p.limits.Time))
	return func() bool { return processorTime() > deadline }
}

// watchdog ends the process when the running job passes a cap.
type watchdog struct {
	limits Limits

	mu       sync.Mutex
	timer    *time.Timer
	deadline time.Duration // in processor time; 0 between jobs
	samples  []metrics.Sample
}

func newWatchdog(limits Limits) *watchdog {
	w := &watchdog{limits: limits, samples: []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(watchInterval, w.check)
	return w
}

func (w *watchdog) start() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deadline = processorTime() + w.limits.Time
	w.timer.Reset(watchInterval)
}

// stop returns how much memory the process holds.
func (w *watchdog) stop() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deadline = 0
	w.timer.Stop()
	return w.checkMemory()
}

func (w *watchdog) check() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.deadline == 0 {
		return
	}
	w.checkMemory()
	w.checkTime()
	w.timer.Reset(watchInterval)
}

func (w *watchdog) checkTime() {
	if processorTime() > w.deadline {
		os.Exit(exitTime)
	}
}

// checkMemory does not collect first. The runtime's own limit keeps garbage
// well below the cap, and a job could double its memory during a collection.
func (w *watchdog) checkMemory() int {
	metrics.Read(w.samples)
	held := w.samples[0].Value.Uint64() - w.samples[1].Value.Uint64()
	if held > uint64(w.limits.Memory) {
		os.Exit(exitMemory)
	}
	return int(held)
}
