package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/dustin/go-humanize"
)

// fillStream adds ARGV[1] entries of ARGV[2] bytes, with a group that has finished ARGV[3] of them
// and holds the next ARGV[4]. It then deletes the last entry that is held, so that each must be looked up.
const fillStream = `
local count, finished, held = tonumber(ARGV[1]), tonumber(ARGV[3]), tonumber(ARGV[4])
local value = string.rep('x', ARGV[2])
for i = 1, count do redis.call('XADD', KEYS[1], i, 'order', value) end
redis.call('XGROUP', 'CREATE', KEYS[1], 'workers', finished)
for i = 1, 10 do redis.call('XREADGROUP', 'GROUP', 'workers', 'worker-' .. i, 'COUNT', held / 10, 'STREAMS', KEYS[1], '>') end
return redis.call('XDEL', KEYS[1], finished + held)`

// BenchmarkInspect times the whole command, with a page and a scenario, on streams that all have findings.
// Its baseline is Redis's own way to see as much, XINFO STREAM FULL. It uses the redis-server on the path.
func BenchmarkInspect(b *testing.B) {
	for _, c := range []struct {
		name                                    string
		streams, entries, bytes, finished, held int
	}{
		{"1000 streams", 1000, 1000, 100, 500, 100},
		{"a million entries", 1, 1_000_000, 100, 700_000, 100_000},
		{"entries of 100 kB", 1, 2000, 100_000, 500, 1000},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := startBenchServer(b)
			s.Client = s.WithTimeout(5 * time.Minute)
			for i := range c.streams {
				mustDo(b, s, []any{"EVAL", fillStream, 1, fmt.Sprint("orders:", i), c.entries, c.bytes, c.finished, c.held})
			}
			mustDo(b, s, []any{"CONFIG", "SET", "slowlog-log-slower-than", 500}, []any{"CONFIG", "SET", "slowlog-max-len", 100_000}, []any{"SLOWLOG", "RESET"})
			var peak int64
			for b.Loop() {
				cmd := exec.Command("acklab", "inspect", "--redis", s.url, "--html", "page.html", "--scenario", "case.yaml")
				var out strings.Builder
				cmd.Dir, cmd.Stdout, cmd.Stderr = b.TempDir(), &out, &out
				peak = max(peak, runForPeak(b, cmd))
				if cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(out.String(), humanize.Comma(int64(c.streams*c.held))+" pending entries") {
					b.Fatal(out.String())
				}
			}
			b.ReportMetric(float64(peak)/1024, "peak-MiB")
			b.ReportMetric(slowest(b, s), "slowest-ms")

			began := time.Now()
			for i := range c.streams {
				mustDo(b, s, []any{"XINFO", "STREAM", fmt.Sprint("orders:", i), "FULL", "COUNT", 0})
			}
			b.ReportMetric(time.Since(began).Seconds(), "baseline-s")
			b.ReportMetric(slowest(b, s), "baseline-slowest-ms")
		})
	}
}

// runForPeak runs a command, and returns the most memory that it had, in KiB. The figure
// that comes with its exit status would be this process's, if that is higher.
func runForPeak(b *testing.B, cmd *exec.Cmd) (peak int64) {
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	for ; ; time.Sleep(5 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		_, figure, running := strings.Cut(string(status), "VmHWM:")
		if !running {
			_ = cmd.Wait() // the caller looks at its exit code
			return peak
		}
		_, _ = fmt.Sscan(figure, &peak)
	}
}

// slowest returns the milliseconds of the slowest command in the slow log, and empties that.
func slowest(b *testing.B, s benchServer) float64 {
	log, err := s.SlowLogGet(b.Context(), 100_000).Result()
	if err != nil {
		b.Fatal(err)
	}
	var longest time.Duration
	for _, entry := range log {
		longest = max(longest, entry.Duration)
	}
	mustDo(b, s, []any{"SLOWLOG", "RESET"})
	return longest.Seconds() * 1000
}
