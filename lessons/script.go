package lessons

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
)

// script is the lines of a redis block. It is played as a scenario with a step for each.
type script struct {
	needs string
	cues  []cue
}

// cue is one line of a script.
type cue struct {
	line   int
	step   map[string]string // as in a scenario; nil for a remark
	remark string
	hidden bool
}

var (
	commandLine = regexp.MustCompile(`^(?:([\w.:-]+)>\s+)?(?:(\d+)\s+)?(.*?)(\s+\(error\))?$`)
	stepLine    = regexp.MustCompile(`^\((?:(wait)\s+(.+)|(kill)\s+(\S+)|(drop)\s+(\S+)\s+(\S+))\)$`)
)

// parseScript reads lines, the first of which has that number in its file.
func parseScript(lines []string, firstLine int, needs string) *script {
	s := &script{needs: needs}
	for i, line := range lines {
		c := cue{line: firstLine + i}
		switch line = strings.TrimSpace(line); {
		case line == "":
			continue
		case line == "---":
			s.hide()
			continue
		case line[0] == '#':
			c.remark = strings.TrimSpace(line[1:])
		case line[0] == '(':
			m := stepLine.FindStringSubmatch(line)
			if m == nil {
				failAt(c.line, "%s is not a step; write (wait 60s), (kill NAME) or (drop NAME reply), and leave replies out, since acklab runs the commands", line)
			}
			c.step = map[string]string{m[1] + m[3] + m[5]: m[2] + m[4] + m[6], "what": m[7]}
		default:
			m := commandLine.FindStringSubmatch(line)
			c.step = map[string]string{"as": m[1], "times": m[2], "do": m[3], "error": m[4]}
		}
		maps.DeleteFunc(c.step, func(_, value string) bool { return value == "" })
		s.cues = append(s.cues, c)
	}
	if s.lastCommand() < 0 || s.cues[len(s.cues)-1].hidden {
		failAt(firstLine, "there are no commands to show here")
	}
	return s
}

func (s *script) hide() {
	for i := range s.cues {
		s.cues[i].hidden = true
	}
}

// after returns a script that runs before, unseen, and then s.
func (s *script) after(before *script) *script {
	joined := &script{needs: cmp.Or(s.needs, before.needs), cues: slices.Clone(before.cues)}
	joined.hide()
	joined.cues = append(joined.cues, s.cues...)
	return joined
}

func (s *script) lastCommand() int {
	for i, c := range slices.Backward(s.cues) {
		if c.step["do"] != "" {
			return i
		}
	}
	return -1
}

// performance is what came of a script.
type performance struct {
	*script
	events   [][]stage.Event // of each cue
	failures []sim.Failure   // whose Line is that of the lesson
}

// header is the lines of a generated scenario before its first step.
const header = "title: commands\nneeds: %q\nsteps:\n"

// play runs the script. Its error is a *Mistake if a line is to blame.
func (s *script) play(ctx context.Context, backend *sim.Backend) (*performance, error) {
	text := fmt.Appendf(nil, header, cmp.Or(s.needs, "6.2"))
	for _, c := range s.cues {
		// The caption marks where the cue's events start.
		step := map[string]string{"say": "cue"}
		if maps.Copy(step, c.step); step["error"] != "" {
			step["error"] = ""
		}
		encoded, _ := json.Marshal(step) // text always marshals
		text = fmt.Appendf(text, "- %s\n", encoded)
	}
	lineOf := func(generated int) int {
		return s.cues[min(max(generated-strings.Count(header, "\n")-1, 0), len(s.cues)-1)].line
	}
	sc, err := sim.Parse("commands", text)
	var result stage.Result
	if err == nil {
		result, err = stage.Play(ctx, sc, backend)
	}
	if err != nil {
		if mistake, ok := errors.AsType[*yamlfile.Error](err); ok && mistake.Pos.Line > 0 {
			err = &Mistake{Line: lineOf(mistake.Pos.Line), Message: mistake.Msg}
		}
		return nil, err
	}
	p := &performance{script: s, failures: result.Failures}
	for i, f := range p.failures {
		p.failures[i].Line, p.failures[i].Column = lineOf(f.Line), 1
		p.failures[i].Want = strings.Replace(f.Want, "add `error`", "end the line with (error)", 1)
	}
	for _, e := range result.Trace {
		if last := len(p.events) - 1; e.Kind == "say" {
			p.events = append(p.events, nil)
		} else if last >= 0 {
			p.events[last] = append(p.events[last], e)
		}
	}
	return p, nil
}

// mustPlay runs a script on embedded Redis, while its lesson is read.
func (s *script) mustPlay() *performance {
	p, err := s.play(context.Background(), nil)
	if mistake := new(Mistake); errors.As(err, &mistake) {
		failAt(mistake.Line, "%s", mistake.Message)
	} else if err != nil {
		failAt(s.cues[0].line, "%v", err)
	}
	return p
}

// reply returns what the command of cue i got, at once or later, or nil.
func (p *performance) reply(i int) (reply *stage.Reply) {
	sender := cmp.Or(p.cues[i].step["as"], you)
	for at, events := range p.events[i:] {
		for _, e := range events {
			if e.Actor == sender && (e.Kind == "command" && at == 0 || e.Kind == "reply") {
				reply = e.Reply
			}
		}
		if reply != nil {
			break
		}
	}
	return reply
}

// maxReplayed is the most commands that a replay's address has room for.
const maxReplayed = 400

// replay returns the script as actions on an empty Redis, or nil if it is too long.
func (s *script) replay() *Replay {
	var actions []stage.Action
	for _, c := range s.cues {
		times, _ := strconv.Atoi(c.step["times"]) // 0 if there is none
		for n := 1; n <= max(times, 1) && c.step != nil; n++ {
			step := maps.Clone(c.step)
			delete(step, "times")
			delete(step, "error")
			if times > 0 {
				step["do"] = strings.ReplaceAll(step["do"], "{n}", strconv.Itoa(n))
			}
			if actions = append(actions, stage.Action{At: math.MaxInt32, Step: step}); len(actions) > maxReplayed {
				return nil
			}
		}
	}
	return &Replay{Options: stage.Options{Actions: actions}, Frame: math.MaxInt32}
}
