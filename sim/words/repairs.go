package words

import (
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/finding"
	"github.com/acklab/acklab/sim/internal/survey"
)

// Step is one step of a repair: what to do, and the commands for it, if it has any.
type Step struct {
	Text     string   `json:"text"`
	Commands []string `json:"commands"`
}

const (
	// rescuer is the consumer name under which a person reads and claims.
	rescuer = "on-call"
	// neverIdle is more milliseconds than any entry has been idle for.
	neverIdle = "9999999999999"
	// trimmedAtOnce is the most entries that a suggested XTRIM removes, since the server waits for it.
	trimmedAtOnce = 1_000_000
	// deadLetter moves the entries ARGV[2…] of KEYS[1] to KEYS[2], for the group ARGV[1].
	deadLetter = "for i = 2, #ARGV do local e = redis.call('XRANGE', KEYS[1], ARGV[i], ARGV[i])[1] if e then " +
		"redis.call('XADD', KEYS[2], '*', 'original-id', e[1], unpack(e[2])) redis.call('XACK', KEYS[1], ARGV[1], e[1]) end end"
)

func step(text string, command ...string) Step {
	if command == nil {
		return Step{text, []string{}}
	}
	return Step{text, []string{Command(command...)}}
}

// Repair has the steps that would repair a finding.
func Repair(f finding.Finding) []Step {
	switch {
	case f.Kind == finding.Eviction:
		return []Step{step("Have a full server refuse writes instead.", "CONFIG", "SET", "maxmemory-policy", "noeviction")}
	case f.Kind == finding.Durability && f.Server.Settings["appendonly"] == "no":
		return []Step{step("Log each write to a file.", "CONFIG", "SET", "appendonly", "yes")}
	case f.Kind == finding.Durability:
		return []Step{step("Sync the file each second.", "CONFIG", "SET", "appendfsync", "everysec")}
	case f.Kind == finding.Unbounded:
		return trim(f)
	case f.Group == nil:
		return []Step{step("Create the group at 0. The workers' error has its name, which goes in the place of GROUP.", "XGROUP", "CREATE", f.Stream.Key, "GROUP", "0")}
	}
	steps := groupRepair(f, f.Stream.Key, f.Group.Name)
	if named := len(f.Entries) + len(f.Consumers); named > 0 && int64(named) < f.Count {
		steps = append(steps, theRest(f, named))
	}
	return steps
}

// theRest is the step for the entries or consumers that a finding counts and does not name.
func theRest(f finding.Finding, named int) Step {
	claim := func(idle string, more ...string) []string {
		return append([]string{"XAUTOCLAIM", f.Stream.Key, f.Group.Name, rescuer, idle, "0-0", "COUNT", "100"}, more...)
	}
	switch {
	case f.Kind == finding.Abandoned:
		return step(say("Those are the first {named}. This takes over more. Repeat it with the cursor that it returns, until that is 0-0.", "named", named),
			claim(strconv.FormatInt(f.Span.Milliseconds(), 10))...)
	case f.Kind == finding.PendingDeleted && f.Server.AtLeast(7, 0):
		return step(say("Those are the first {named}. This lists more and lets them go, and claims nothing. Repeat it with the cursor that it returns, until that is 0-0.", "named", named),
			claim(neverIdle, "JUSTID")...)
	}
	return step(say("Those are the first {named}. Inspect again for the next.", "named", named))
}

func groupRepair(f finding.Finding, key, group string) []Step {
	withIDs := func(command ...string) []string {
		for _, p := range f.Entries {
			command = append(command, p.ID.String())
		}
		return command
	}
	switch f.Kind {
	case finding.UnreadTrimmed:
		return refill(f, key, group)
	case finding.PendingDeleted:
		return []Step{
			step("Redis cannot bring them back. Find them in the producer's records, and add again those whose work was not done."),
			step("Then let the empty IDs go.", withIDs("XACK", key, group)...),
		}
	case finding.NoReader:
		return []Step{
			step("Start a worker, or find out why those that run do not send this read.", "XREADGROUP", "GROUP", group, rescuer, "COUNT", "10", "STREAMS", key, ">"),
			step("If the group is no longer wanted, remove it with XGROUP DESTROY."),
		}
	case finding.Abandoned:
		return []Step{
			step("Take them over. The reply has their fields.", withIDs("XCLAIM", key, group, rescuer, strconv.FormatInt(f.Span.Milliseconds(), 10))...),
			step("Do the work for each, or add it to the stream again. Only then acknowledge it.", withIDs("XACK", key, group)...),
		}
	case finding.Poison:
		dlq := key + ":dlq"
		if f.Server.Cluster && !strings.Contains(key, "}") {
			dlq = "{" + key + "}:dlq" // a script's keys must share a slot
		}
		return []Step{step("Copy them to a dead-letter queue and acknowledge them, in one step.", withIDs("EVAL", deadLetter, "2", key, dlq, group)...)}
	case finding.FallingBehind:
		return []Step{step("See who is reading. Then start more workers, each with a name of its own.", "XINFO", "CONSUMERS", key, group)}
	}
	if len(f.Consumers) == 0 {
		return []Step{step("List them at a quiet time, and send XGROUP DELCONSUMER for each that has stopped and holds nothing.", "XINFO", "CONSUMERS", key, group)}
	}
	remove := step("Check that their processes have ended, and delete them.")
	for _, c := range f.Consumers {
		remove.Commands = append(remove.Commands, Command("XGROUP", "DELCONSUMER", key, group, c.Name))
	}
	return []Step{remove}
}

// refill repairs a gap ahead of a group. Where the gap is at the stream's start, the group can be put past it.
func refill(f finding.Finding, key, group string) []Step {
	s, at := f.Stream, f.Group.LastDelivered
	steps := []Step{step(say("Redis cannot bring them back. Find in the producer's records what is missing after {id}, and add it again.", "id", at))}
	switch {
	case s.Length == 0:
		at = s.Last
	case !at.Less(s.First) || !s.MaxDeleted.Less(s.First):
		return append(steps, step("This shows what is left. The finding ends when the group has read past the gap.", "XRANGE", key, at.String(), s.MaxDeleted.String(), "COUNT", "100"))
	case s.First.Seq > 0:
		at = survey.ID{Millis: s.First.Millis, Seq: s.First.Seq - 1}
	default:
		at = slices.MaxFunc([]survey.ID{at, s.MaxDeleted, {Millis: s.First.Millis - 1}}, survey.ID.Compare)
	}
	command := []string{"XGROUP", "SETID", key, group, at.String()}
	if s.Removed() != survey.Unknown {
		command = append(command, "ENTRIESREAD", strconv.FormatInt(s.Removed(), 10))
	}
	return append(steps, step("The finding ends when the group reads past the gap. While its workers are stopped, this moves it there.", command...))
}

func trim(f finding.Finding) []Step {
	key, id := f.Stream.Key, f.ID.String()
	switch {
	case f.Stream.HasIDs && !f.Stream.First.Less(f.ID):
		return []Step{step(say("A trim starts at the oldest entry, and a group still needs {id}. Have that finished, and inspect again.", "id", id), "XINFO", "GROUPS", key)}
	case f.Count > trimmedAtOnce:
		return []Step{step("Trim up to the oldest entry that a group may need. Repeat this until it answers 0.", "XTRIM", key, "MINID", "~", id, "LIMIT", strconv.Itoa(trimmedAtOnce))}
	}
	return []Step{step("Trim up to the oldest entry that a group may need.", "XTRIM", key, "MINID", id)}
}
