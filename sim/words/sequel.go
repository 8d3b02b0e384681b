package words

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// SequelStory tells in Markdown what an exercise's `then` steps did. A step's caption speaks for it, if it has one.
func SequelStory(steps []scenario.Step) string {
	var sentences []string
	for i := range steps {
		if step := &steps[i]; step.Say != "" {
			sentences = append(sentences, step.Say)
		} else if step.Kind != scenario.Expect {
			sentences = append(sentences, stepSentence(step))
		}
	}
	return strings.Join(sentences, " ")
}

// HasCrashed says in Markdown why an actor is down.
func HasCrashed(actor string, cause error) string {
	return say("{actor} has crashed: {cause}.", "actor", literal(actor), "cause", literal(strings.TrimSuffix(resp.Abridge(cause.Error(), 200), ".")))
}

func stepSentence(s *scenario.Step) string {
	actor, time := literal(s.Actor), scenario.Duration(s.Millis)
	switch s.Kind {
	case scenario.Do:
		command := literal(resp.Join(s.Args))
		if s.Times > 1 {
			return say("Redis is sent {command}, {count} times.", "command", command, "count", s.Times)
		}
		return say("Redis is sent {command}.", "command", command)
	case scenario.Work:
		return say("{actor} does its job for {message}.", "actor", actor, "message", literal(s.Name))
	case scenario.Start:
		if s.Program != nil {
			return say("{actor} is started with {program}.", "actor", actor, "program", literal(s.Program.Name))
		}
		return say("{actor} is started.", "actor", actor)
	case scenario.Run:
		return say("{actor} runs on alone.", "actor", actor)
	case scenario.Kill:
		return say("{actor} is killed.", "actor", actor)
	case scenario.Stall:
		return say("{actor} freezes for {time}.", "actor", actor, "time", time)
	case scenario.Drop:
		return say("{actor} is to lose its next {what}.", "actor", actor, "what", s.What)
	case scenario.Redis:
		return failureBegins(s.Failure, s.Millis) + "."
	case scenario.Heal:
		return say("The job {job} stops failing.", "job", literal(s.Job.Name))
	default:
		return say("The clock moves on by {time}.", "time", time)
	}
}
