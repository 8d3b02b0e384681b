package stream_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/stream"
)

// keyspace holds one key that is not a stream.
type keyspace struct{}

func (keyspace) Exists(key string) bool { return key == "a-string" }
func (keyspace) Reserve(string)         {}

// TestTranscripts plays testdata/*.txt. A line is "command → reply", "wait
// duration", or "repeat n command" with %d for the count from 1. The clock
// starts at 1000 ms. Package embedded compares these commands with real Redis.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("no transcripts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { play(t, path) })
	}
}

func play(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	db, now := stream.NewDB(keyspace{}), int64(1000)
	for i, line := range strings.Split(string(text), "\n") {
		do := func(line string) resp.Value {
			reply, ok := db.Do(now, strings.Fields(line))
			if !ok {
				t.Fatalf("%s:%d: not a stream command: %s", path, i+1, line)
			}
			return reply
		}
		switch verb, rest, _ := strings.Cut(line, " "); verb {
		case "", "#":
		case "wait":
			d, err := time.ParseDuration(rest)
			if err != nil {
				t.Fatalf("%s:%d: %v", path, i+1, err)
			}
			now += d.Milliseconds()
		case "repeat":
			count, format, _ := strings.Cut(rest, " ")
			last, err := strconv.Atoi(count)
			if err != nil {
				t.Fatalf("%s:%d: %v", path, i+1, err)
			}
			for n := 1; n <= last; n++ {
				if reply := do(fmt.Sprintf(format, n)); reply.IsError() {
					t.Fatalf("%s:%d: %v", path, i+1, reply)
				}
			}
		default:
			command, want, _ := strings.Cut(line, " → ")
			if got := do(command).String(); got != want {
				t.Fatalf("%s:%d: %s\n  want %s\n  got  %s", path, i+1, command, want, got)
			}
		}
	}
}
