package sim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/engine/trial"
)

// renamed returns a task with the names that opts give, wherever it had its
// own: in its keys, the commands of its set-up, and the strings of its programs.
func (s *Scenario) renamed(opts GradeOptions) (*Scenario, error) {
	if opts.Stream+opts.Group+opts.Field+opts.DLQ == "" {
		return s, nil
	}
	// Other runs may share s, so a new one is changed.
	task, err := Parse(s.Spec.File, s.Spec.Data)
	if err != nil {
		return nil, err
	}
	spec := task.Spec
	job := trial.HostedJob(spec)
	if len(job.Queues) != 1 && opts.Stream != "" {
		return nil, fmt.Errorf("the job %s of %s has %d queues, so --stream cannot tell which to rename", job.Name, s.Name, len(job.Queues))
	}
	names := renaming{}
	names.add(first(job.Queues), opts.Stream)
	names.add(cmp.Or(first(job.Groups), setupGroup(spec, job)), opts.Group)
	names.add(cmp.Or(spec.NameField, setupField(spec, job)), opts.Field)
	names.add(spec.DLQ, opts.DLQ)

	names.all(spec.Queues)
	for _, j := range spec.Jobs {
		// Jobs may share a list, which must be renamed only once.
		j.Queues, j.Groups = names.all(slices.Clone(j.Queues)), names.all(j.Groups)
	}
	if job.Groups == nil && opts.Group != "" {
		job.Groups = []string{opts.Group}
	}
	spec.DLQ, spec.NameField = cmp.Or(opts.DLQ, spec.DLQ), cmp.Or(opts.Field, spec.NameField)
	if slices.Contains(job.Queues, spec.DLQ) {
		return nil, fmt.Errorf("%s cannot be both the stream and the dead-letter queue", spec.DLQ)
	}
	for _, step := range spec.Setup() {
		if step.Kind == scenario.Do {
			names.all(step.Args[1:])
		}
	}
	for _, p := range spec.Programs {
		for _, text := range p.Texts {
			text.Rewrite(names.inSource(text), spec.Vars)
		}
	}
	for _, a := range spec.Actors {
		for name, value := range a.Vars {
			if text, ok := value.(string); ok {
				a.Vars[name] = cmp.Or(names[text], text)
			}
		}
	}
	task.Programs = nil
	task.listPrograms()
	return task, nil
}

func first(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[0]
}

// setupGroup is the first group that a set-up creates on a job's queues, or "".
func setupGroup(sc *scenario.Scenario, job *scenario.Job) string {
	for _, step := range sc.Setup() {
		if args := step.Args; len(args) > 3 && strings.EqualFold(args[0], "XGROUP") && slices.Contains(job.Queues, args[2]) {
			return args[3]
		}
	}
	return ""
}

// setupField is the first field that a set-up adds to a job's queues, or "".
func setupField(sc *scenario.Scenario, job *scenario.Job) string {
	for _, step := range sc.Setup() {
		if args := step.Args; len(args) > 4 && strings.EqualFold(args[0], "XADD") && slices.Contains(job.Queues, args[1]) {
			return args[min(max(slices.Index(args, "*"), 2)+1, len(args)-1)]
		}
	}
	return ""
}

// renaming maps old names to new.
type renaming map[string]string

func (r renaming) add(from, to string) {
	if from != "" && to != "" {
		r[from] = to
	}
}

// all renames words in place.
func (r renaming) all(words []string) []string {
	for i, word := range words {
		words[i] = cmp.Or(r[word], word)
	}
	return words
}

// stringOrComment matches a comment, or a string, which is then the first group.
var stringOrComment = map[program.Language]*regexp.Regexp{
	program.Go:     regexp.MustCompile(`import\s*(?:\([^)]*\)|.*)|//.*|'(?:[^'\\\n]|\\.)*'|("(?:[^"\\\n]|\\.)*"|` + "`[^`]*`)"),
	program.Python: regexp.MustCompile(`#.*|("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')`),
}

func (r renaming) inSource(text *scenario.Text) string {
	pattern := stringOrComment[text.Language]
	return pattern.ReplaceAllStringFunc(text.Source, func(token string) string {
		if quoted := pattern.FindStringSubmatch(token)[1]; quoted != "" && r[quoted[1:len(quoted)-1]] != "" {
			return strconv.Quote(r[quoted[1:len(quoted)-1]])
		}
		return token
	})
}
