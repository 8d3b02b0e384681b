package lessons

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/stage"
)

// commandBlock is the lines of a redis block. It is played as a scenario with a step for each.
type commandBlock struct {
	needs string
	steps []step
}

// step is one line of a commandBlock: a command, a wait, a kill, a drop or a remark.
type step struct {
	line   int
	hidden bool

	sender, times, command string
	wantsError             bool

	wait       string // a duration
	kill       string // an actor
	drop, what string // an actor, and its request or reply
	remark     string
}

var (
	commandLine = regexp.MustCompile(`^(?:([\w.:-]+)>\s+)?(?:(\d+)\s+)?(.*?)(\s+\(error\))?$`)
	stepLine    = regexp.MustCompile(`^\((?:wait\s+(.+)|kill\s+(\S+)|drop\s+(\S+)\s+(\S+))\)$`)
)

// parseCommands reads lines, the first of which has that number in its file.
func parseCommands(lines []string, firstLine int, needs string) *commandBlock {
	b := &commandBlock{needs: needs}
	for i, text := range lines {
		switch text = strings.TrimSpace(text); text {
		case "":
		case "---":
			b.hide()
		default:
			b.steps = append(b.steps, parseStep(text, firstLine+i))
		}
	}
	if b.lastCommand() < 0 || b.steps[len(b.steps)-1].hidden {
		failAt(firstLine, "there are no commands to show here")
	}
	return b
}

func parseStep(text string, line int) step {
	switch text[0] {
	case '#':
		return step{line: line, remark: strings.TrimSpace(text[1:])}
	case '(':
		m := stepLine.FindStringSubmatch(text)
		if m == nil {
			failAt(line, "%s is not a step; write (wait 60s), (kill NAME) or (drop NAME reply), "+
				"and leave replies out, since acklab runs the commands", text)
		}
		return step{line: line, wait: m[1], kill: m[2], drop: m[3], what: m[4]}
	default:
		m := commandLine.FindStringSubmatch(text)
		return step{line: line, sender: m[1], times: m[2], command: m[3], wantsError: m[4] != ""}
	}
}

// keys gives the step as a scenario would, but to be taken once and with no expectation. A remark has none.
func (s step) keys() map[string]string {
	keys := map[string]string{"as": s.sender, "do": s.command, "wait": s.wait, "kill": s.kill, "drop": s.drop, "what": s.what}
	maps.DeleteFunc(keys, func(_, value string) bool { return value == "" })
	return keys
}

// repeats is the number before a command, or 0 if there is none.
func (s step) repeats() int {
	n, _ := strconv.Atoi(s.times) // it is digits, and the scenario has checked its size
	return n
}

func (b *commandBlock) clone() *commandBlock {
	return &commandBlock{needs: b.needs, steps: slices.Clone(b.steps)}
}

func (b *commandBlock) hide() {
	for i := range b.steps {
		b.steps[i].hidden = true
	}
}

// after returns a block that runs before, unseen, and then b.
func (b *commandBlock) after(before *commandBlock) *commandBlock {
	joined := before.clone()
	joined.hide()
	joined.needs = cmp.Or(b.needs, before.needs)
	joined.steps = append(joined.steps, b.steps...)
	return joined
}

// lastCommand returns an index, or -1.
func (b *commandBlock) lastCommand() int {
	for i, s := range slices.Backward(b.steps) {
		if s.command != "" {
			return i
		}
	}
	return -1
}

// maxReplayed is the most commands that a replay's address has room for.
const maxReplayed = 400

// replay returns the block as actions on an empty Redis, or nil if it is too long.
func (b *commandBlock) replay() *Replay {
	var actions []stage.Action
	for _, s := range b.steps {
		if len(s.keys()) == 0 {
			continue
		}
		for n := 1; n <= max(s.repeats(), 1); n++ {
			keys := s.keys()
			if s.repeats() > 0 {
				keys["do"] = strings.ReplaceAll(s.command, "{n}", strconv.Itoa(n))
			}
			actions = append(actions, stage.Action{At: lastFrame, Step: keys})
			if len(actions) > maxReplayed {
				return nil
			}
		}
	}
	return &Replay{Options: stage.Options{Actions: actions}, Frame: lastFrame}
}
