package lessons

import "strings"

// blockKinds reads each kind of fenced block, by its name.
var blockKinds = map[string]func(*reader, fence) Block{
	"scenario":  readStage,
	"program":   readListing,
	"redis":     readRedis,
	"sample":    readSample,
	"questions": readQuestions,
	"exercise":  readExercise,
}

func readStage(r *reader, f fence) Block { return Stage{r.scenario(f.word(), f.line+1)} }

func readListing(r *reader, f fence) Block {
	line := f.line + 1
	scenario, program, ok := strings.Cut(f.word(), "/")
	if !ok {
		failAt(line, "name a scenario and its program, as in killed-worker/claims")
	}
	return Listing{findProgram(r.scenario(scenario, line), program, line)}
}

func readRedis(r *reader, f fence) Block {
	needs, continues := "", false
	for _, option := range f.options {
		version, isNeeds := strings.CutPrefix(option, "needs=")
		switch {
		case isNeeds:
			needs = version
		case option == "continue":
			continues = true
		default:
			failAt(f.line, "unknown option %q; after `redis` may come `continue` and `needs=VERSION`", option)
		}
	}
	commands := parseCommands(f.lines, f.line+1, needs)
	if continues {
		if r.lastCommands == nil {
			failAt(f.line, "there is no `redis` block before this one to continue")
		}
		commands = commands.after(r.lastCommands)
	}
	r.lastCommands = commands
	return r.transcript(commands)
}

// transcript plays commands that the lesson shows, and keeps them for Course.Check.
func (r *reader) transcript(commands *commandBlock) *Transcript {
	t := commands.mustPlay().transcript(len(commands.steps))
	r.lesson.transcripts = append(r.lesson.transcripts, t)
	return t
}

func readQuestions(r *reader, f fence) Block {
	var all Questions
	links := &r.lesson.links
	for _, item := range r.yaml(f.lines, f.line+1).OneOrMore() {
		item.Only("a question", "q", "a")
		all = append(all, Question{
			Text:   links.markdown(item.Need("q", "this item")),
			Answer: links.markdown(item.Need("a", "this item")),
		})
	}
	return all
}
