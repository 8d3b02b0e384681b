package lessons

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
)

// readPrediction reads an answer, which an author may have written as a YAML list.
func readPrediction(v *yamlfile.Node) []string {
	if v.Kind != yamlfile.List {
		return []string{v.Trimmed()}
	}
	var items []string
	for _, item := range v.Items {
		items = append(items, readPrediction(item)...)
	}
	return []string{"[" + strings.Join(items, ", ") + "]"}
}

// prediction returns the one line that is a whole answer.
func (a Answer) prediction() (string, error) {
	if len(a.Parts) != 1 || plainLine(a.Parts[0]) == "" {
		return "", errors.New("type your prediction first")
	}
	return a.Parts[0], nil
}

// readPredict reads a question about a reply, or about the fates of a scenario's messages.
func readPredict(x *exerciseReader) grader {
	x.answers(readPrediction)
	if x.get("scenario") != nil {
		x.needWithout("scenario", "run", "pick")
		return readPredictFate(x)
	}
	x.needWithout("run", "count", "at")
	return readPredictReply(x)
}

// replyGrader wants the reply to the last command, or a part of it.
type replyGrader struct {
	commands *commandBlock
	asked    int      // the index of that command
	path     []string // to the part
}

func readPredictReply(x *exerciseReader) grader {
	commands := x.commands("run")
	g := replyGrader{commands: commands, asked: commands.lastCommand(), path: x.get("pick").Texts()}
	result := commands.mustPlay()
	if _, err := pick(result.reply(g.asked), g.path); err != nil {
		failAt(commands.steps[g.asked].line, "%v", err)
	}
	x.exercise.Form.Transcript = result.transcript(g.asked)
	return g
}

func (g replyGrader) grade(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
	prediction, err := answer.prediction()
	if err != nil {
		return Verdict{}, err
	}
	result, err := g.commands.play(ctx, backend)
	if err != nil {
		return Verdict{}, err
	}
	for _, f := range result.failures {
		if f.Line != g.commands.steps[g.asked].line { // the reply that is asked for may be an error
			return Verdict{}, mistakeOf(f)
		}
	}
	got, err := pick(result.reply(g.asked), g.path)
	if err != nil {
		return Verdict{}, err
	}
	t := result.transcript(len(g.commands.steps))
	return Verdict{Passed: predicts(prediction, got), Transcript: t, Replay: t.Replay}, nil
}

// fateGrader wants the number of messages that have one fate.
type fateGrader struct {
	scenario *sim.Scenario
	at       string // the id of a step, or "" for the end
	fate     sim.Fate
}

var fateNames = []string{
	string(sim.Waiting), string(sim.Stuck), string(sim.Done), string(sim.Duplicated), string(sim.Lost), string(sim.Dead),
}

func readPredictFate(x *exerciseReader) grader {
	return fateGrader{
		scenario: x.scenario(),
		at:       x.get("at").Trimmed(),
		fate:     sim.Fate(x.need("count").OneOfAnyCase(fateNames...)),
	}
}

func (g fateGrader) grade(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
	prediction, err := answer.prediction()
	if err != nil {
		return Verdict{}, err
	}
	count, ok := parseCount(prediction)
	if !ok {
		return Verdict{}, errors.New("the answer here is a number of messages, such as 3")
	}
	frame, err := playTo(ctx, g.scenario, stage.Options{Backend: backend}, g.at)
	var names []string
	for _, job := range frame.Jobs {
		for _, m := range job.Messages {
			if m.Fate == g.fate {
				names = append(names, m.Name)
			}
		}
	}
	replay := &Replay{Scenario: g.scenario, Frame: frame.Index}
	return Verdict{Passed: count == len(names), Text: tellFate(g.fate, names), Replay: replay}, err
}

func tellFate(fate sim.Fate, names []string) string {
	switch len(names) {
	case 0:
		return fmt.Sprintf("No message is %s.", fate)
	case 1:
		return fmt.Sprintf("1 message is %s: %s.", fate, names[0])
	default:
		return fmt.Sprintf("%d messages are %s: %s.", len(names), fate, strings.Join(names, ", "))
	}
}

// maxFrames bounds the run that a prediction is about.
const maxFrames = 100_000

// playTo returns the frame that completes the step with an id, or with "" the last.
func playTo(ctx context.Context, sc *sim.Scenario, opts stage.Options, id string) (f stage.Frame, err error) {
	run, err := stage.Start(ctx, sc, opts)
	if err != nil {
		return f, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	for more := true; more && err == nil; more, err = run.Next() {
		if run.Index() > maxFrames {
			return f, errors.New("this run is too long to be predicted; wait for less time")
		}
		if id != "" {
			if f, err = run.Frame(); err != nil || f.Step == id {
				return f, err
			}
		}
	}
	if err == nil && id != "" {
		err = fmt.Errorf("%s has no step with the id %q", sc.Name, id)
	}
	if err != nil {
		return f, err
	}
	return run.Frame()
}
