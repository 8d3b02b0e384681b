package words_test

import (
	"os"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/words"
)

// Each line of the file is "command → sentence", or a command whose reply needs no sentence.
func TestWhatRepliesMean(t *testing.T) {
	text, err := os.ReadFile("testdata/replies.txt")
	if err != nil {
		t.Fatal(err)
	}
	box := sandbox.New(embedded.New(), sandbox.DefaultEpoch, nil)
	defer box.Close()
	conn := box.Connect("you")
	for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		command, want, _ := strings.Cut(strings.TrimSpace(line), " → ")
		args := strings.Fields(command)
		reply, parked := conn.Do(args)
		got := words.Reply(args, reply, box.Peek)
		if parked {
			got = words.Parked(args)
			conn.Close()
			conn = box.Connect("you")
		}
		if got != want {
			t.Errorf("replies.txt:%d: %s\n  want %s\n  got  %s", i+1, command, want, got)
		}
	}
}
