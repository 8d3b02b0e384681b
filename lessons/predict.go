package lessons

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/sim/yamlfile"
)

var errNoPrediction = errors.New("type your prediction first")

func (r *reader) predict(v *yamlfile.Node, e *Exercise) grader {
	e.Solution.Parts, e.Wrong.Parts = readPrediction(v.Need("solution", "this exercise")), readPrediction(v.Need("wrong", "this exercise"))
	var grade grader
	if v.Get("scenario") != nil {
		without(v, "scenario", "run", "pick")
		grade = r.predictFate(v, e)
	} else {
		without(v, "run", "count", "at")
		grade = predictReply(v, e)
	}
	return func(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
		if len(answer.Parts) != 1 || typed(answer.Parts[0]) == "" {
			return Verdict{}, errNoPrediction
		}
		return grade(ctx, backend, answer)
	}
}

// without checks that v has none of the keys that do not go with one that it has.
func without(v *yamlfile.Node, has string, keys ...string) {
	v.Need(has, "this exercise")
	for _, key := range keys {
		if other := v.Get(key); other != nil {
			other.Fail("`%s` does not go with `%s`; remove one", key, has)
		}
	}
}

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

func readScript(v *yamlfile.Node, needs string) *script {
	return parseScript(strings.Split(v.Text(), "\n"), v.TextLine(), needs)
}

func predictReply(v *yamlfile.Node, e *Exercise) grader {
	s, path := readScript(v.Get("run"), e.needs), v.Get("pick").Texts()
	asked := s.lastCommand()
	shown := s.mustPlay()
	if _, err := pick(shown.reply(asked), path); err != nil {
		failAt(s.cues[asked].line, "%v", err)
	}
	e.Form.Transcript = shown.transcript(asked)
	return func(ctx context.Context, backend *sim.Backend, answer Answer) (Verdict, error) {
		p, err := s.play(ctx, backend)
		if err != nil {
			return Verdict{}, err
		}
		if early := first(p.failures, func(f sim.Failure) bool { return f.Line != s.cues[asked].line }); early.Line > 0 {
			return Verdict{}, unmet(early)
		}
		got, err := pick(p.reply(asked), path)
		if err != nil {
			return Verdict{}, err
		}
		t := p.transcript(len(s.cues))
		return Verdict{Passed: foretells(answer.Parts[0], got), Transcript: t, Replay: t.Replay}, nil
	}
}

// unmet is the error for an author's command that did not do as it should.
func unmet(f sim.Failure) error {
	return &Mistake{Line: f.Line, Message: fmt.Sprintf("%s: want %s, got %s", f.Subject, f.Want, f.Got)}
}

// pick returns a part of a reply, as it is decoded from JSON.
func pick(reply *stage.Reply, path []string) (part any, err error) {
	if reply == nil {
		return nil, errors.New("this command never gets a reply to predict")
	}
	data, err := reply.MarshalJSON()
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	if err := decoder.Decode(&part); err != nil {
		return nil, err
	}
	for _, step := range path {
		list, isList := part.([]any)
		i, err := strconv.Atoi(step)
		if err != nil {
			for i = 1; i < len(list) && list[i-1] != any(step); {
				i += 2
			}
		}
		switch {
		case step == "count" && (isList || part == nil):
			part = len(list)
		case i >= 0 && i < len(list):
			part = list[i]
		default:
			return nil, fmt.Errorf("`pick` finds no %q in the reply %s", step, reply)
		}
	}
	return part, nil
}

// decoration is how redis-cli, JSON and Python dress a reply.
var decoration = regexp.MustCompile(`(?i)\((integer|error)\)|\b\d+\)\s|[\[\](){},"']`)

func words(text string) []string {
	return strings.Fields(decoration.ReplaceAllString(typed(text)+" ", " "))
}

// spellings are the ways to write the replies that have no text of their own.
var (
	nilSpellings   = []string{"nil", "null", "none"}
	emptySpellings = []string{"", "empty", "empty array", "empty list", "an empty array", "an empty list", "nothing"}
)

// foretells reports whether a prediction gives a reply.
func foretells(prediction string, reply any) bool {
	said := words(prediction)
	if _, isNumber := reply.(json.Number); isNumber {
		said = words(strings.TrimSuffix(typed(prediction), "."))
	}
	if number, ok := strings.CutSuffix(strings.Trim(typed(prediction), "("), ")"); ok && len(said) == 0 {
		said = words(number) // "(3)" is a number, and not redis-cli's numbering
	}
	whole := strings.ToLower(strings.Join(said, " "))
	switch reply := reply.(type) {
	case nil:
		return slices.Contains(nilSpellings, whole) || whole == "nothing"
	case map[string]any:
		text := strings.ToLower(strings.Join(words(fmt.Sprint(reply["error"])), " "))
		return whole == "error" || whole == "an error" || strings.Contains(strings.ToLower(prediction), "(error)") && whole == "" ||
			whole != "" && strings.HasPrefix(text+" ", strings.TrimPrefix(whole, "error ")+" ")
	case []any:
		if len(reply) == 0 {
			return slices.Contains(emptySpellings, whole)
		}
	}
	// An empty list inside a reply has no words, however it is written.
	said = strings.Fields(emptyInside.ReplaceAllString(strings.Join(said, " "), ""))
	return slices.EqualFunc(said, flatten(reply), func(said, got string) bool {
		if got == "nil" {
			return slices.Contains(nilSpellings, strings.ToLower(said))
		}
		return said == got || slices.Contains(statuses, got) && strings.EqualFold(said, got)
	})
}

var emptyInside = regexp.MustCompile(`(?i)\bempty (array|list)\b`)

var statuses = []string{"OK", "QUEUED", "PONG"}

func flatten(reply any) []string {
	switch reply := reply.(type) {
	case nil:
		return []string{"nil"}
	case map[string]any:
		return flatten(reply["error"])
	case []any:
		var all []string
		for _, item := range reply {
			all = append(all, flatten(item)...)
		}
		return all
	}
	return words(fmt.Sprint(reply))
}
