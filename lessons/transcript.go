package lessons

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// you is the sender of a command that names none.
const you = "you"

// Transcript is commands, with the replies that they got.
type Transcript struct {
	Lines  []Line
	Replay *Replay // or nil

	script *script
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

func (r *reader) commands(f fence) Block {
	var needs string
	var continues bool
	for _, option := range f.options {
		if version, ok := strings.CutPrefix(option, "needs="); ok {
			needs = version
		} else if continues = option == "continue"; !continues {
			failAt(f.line, "unknown option %q; after `redis` may come `continue` and `needs=VERSION`", option)
		}
	}
	s := parseScript(f.lines, f.line+1, needs)
	if continues && r.last == nil {
		failAt(f.line, "there is no `redis` block before this one to continue")
	} else if continues {
		s = s.after(r.last)
	}
	r.last = s
	return r.transcript(s)
}

func (r *reader) transcript(s *script) *Transcript {
	t := s.mustPlay().transcript(len(s.cues))
	r.lesson.transcripts = append(r.lesson.transcripts, t)
	return t
}

// transcript shows the cues, and what came of the first few.
func (p *performance) transcript(answered int) *Transcript {
	t := &Transcript{script: p.script}
	if answered == len(p.cues) {
		t.Replay = p.replay()
	}
	for i, c := range p.cues {
		if c.hidden {
			continue
		}
		own := len(t.Lines)
		t.Lines = append(t.Lines, c.shown())
		if i >= answered {
			continue
		}
		for _, e := range p.events[i] {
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

func (c cue) shown() Line {
	switch step := c.step; {
	case step["wait"] != "":
		return Line{Remark: step["wait"] + " later"}
	case step["kill"] != "":
		return Line{Remark: step["kill"] + " is killed"}
	case step["drop"] != "":
		return Line{Remark: step["drop"] + " will lose its next " + step["what"]}
	}
	times, _ := strconv.Atoi(cmp.Or(c.step["times"], "0")) // it is digits, and the scenario has checked its size
	return Line{Sender: senderShown(c.step["as"]), Command: c.step["do"], Times: times, Remark: c.remark}
}
