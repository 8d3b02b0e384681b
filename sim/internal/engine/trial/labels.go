package trial

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/world"
	"github.com/acklab/acklab/sim/internal/redis/command"
)

// writesNamed is the most commands in a label.
const writesNamed = 5

// Labels say what the Lua scripts of a real process did, by the names of their requests.
type Labels map[string]string

// Of returns a request's label, which for any but a script is its name.
func (l Labels) Of(request string) string {
	if label, ok := l[request]; ok {
		return label
	}
	return request
}

// note labels a script by its writes, the first time that it makes any.
func (l Labels) note(e *world.Event) {
	if e.Inner == nil {
		return
	}
	name := world.RequestName(e.Args)
	if !strings.HasPrefix(name, world.ScriptPrefix) || l[name] != "" {
		return
	}
	var writes []string
	for _, ran := range e.Inner {
		spec := command.Find(ran.Args)
		inVain := ran.Reply.IsNil() || ran.Reply.IsError() || spec.Is(command.Counts) && ran.Reply.Int == 0
		if spec.Is(command.Write) && !inVain && !slices.Contains(writes, spec.Name) {
			writes = append(writes, spec.Name)
		}
	}
	if len(writes) > writesNamed {
		writes = append(writes[:writesNamed], "…")
	}
	if writes != nil {
		l[name] = "Lua (" + strings.Join(writes, ", ") + ")"
	}
}

// MergeLabels returns the labels of several runs. The first run to know a script names it, and no two have the same label.
func MergeLabels(outcomes []Outcome) Labels {
	all, uses := Labels{}, map[string]int{}
	for _, o := range outcomes {
		for name, label := range o.Labels {
			if all[name] == "" {
				all[name] = label
				uses[label]++
			}
		}
	}
	for name, label := range all {
		if uses[label] > 1 {
			all[name] = label + " " + strings.TrimPrefix(name, world.ScriptPrefix)
		}
	}
	return all
}
