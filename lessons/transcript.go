package lessons

import (
	"fmt"
	"math"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// you is the sender of a command that names none.
const you = "you"

// Transcript is commands, with the replies that they got.
type Transcript struct {
	Lines  []Line
	Replay *Replay // or nil

	commands *commandBlock
}

// Line is a command with its reply; or a reply that came later, which has no
// Command; or a Remark alone.
type Line struct {
	Sender  string
	Command string
	Times   int          // 0 if it is sent once
	Reply   *stage.Reply // nil if none came, or it is kept back
	Remark  string
}

// Replay is a moment of a run, for the stage to show.
type Replay struct {
	Scenario *sim.Scenario // nil for an empty Redis
	Options  stage.Options
	Frame    int // past the last, it means the last
}

// lastFrame is past the end of any run.
const lastFrame = math.MaxInt32

// transcript shows the steps, and what came of the first few.
func (r *blockResult) transcript(answered int) *Transcript {
	t := &Transcript{commands: r.block}
	if answered == len(r.block.steps) {
		t.Replay = r.block.replay()
	}
	for i, s := range r.block.steps {
		if s.hidden {
			continue
		}
		own := len(t.Lines)
		t.Lines = append(t.Lines, s.shown())
		if i >= answered {
			continue
		}
		for _, e := range r.events[i] {
			switch e.Kind {
			case "command":
				t.Lines[own].Reply = e.Reply
			case "block":
				t.Lines[own].Remark = "blocked: no reply yet"
			case "lost-request":
				t.Lines[own].Remark = "the connection broke: Redis never got this"
			case "lost-reply":
				t.Lines[own].Remark = "Redis ran this, and the connection broke before the reply"
			case "reply", "message":
				t.Lines = append(t.Lines, Line{Sender: senderShown(e.Actor), Reply: e.Reply})
			}
		}
	}
	return t
}

func senderShown(name string) string {
	if name == you {
		return ""
	}
	return name
}

func (s step) shown() Line {
	switch {
	case s.wait != "":
		return Line{Remark: fmt.Sprintf("%s later", s.wait)}
	case s.kill != "":
		return Line{Remark: fmt.Sprintf("%s is killed", s.kill)}
	case s.drop != "":
		return Line{Remark: fmt.Sprintf("%s will lose its next %s", s.drop, s.what)}
	}
	return Line{Sender: senderShown(s.sender), Command: s.command, Times: s.repeats(), Remark: s.remark}
}
