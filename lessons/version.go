package lessons

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/scenarios"
)

// Version identifies the texts that decide an exercise's verdicts: its own block, and its scenario.
// Each field is a digest, which is "" where there is no such text.
type Version struct {
	Own     string // of those that are an author's own
	BuiltIn string // of those that come with acklab
}

// versionOf takes the lines of an exercise's block, and the file that has them.
func versionOf(e *Exercise, block []string, file lessonFile) Version {
	var own, builtIn []string
	if file.own {
		own = block
	} else {
		builtIn = block
	}
	switch sc := e.Form.Scenario; {
	case sc == nil:
	case slices.Contains(scenarios.All(), sc), slices.Contains(scenarios.Tasks(), sc):
		builtIn = append(slices.Clip(builtIn), sc.Digest)
	default:
		own = append(slices.Clip(own), sc.Digest)
	}
	return Version{Own: digest(own), BuiltIn: digest(builtIn)}
}

// Layout changes when an answer that was given earlier would no longer mean what it did. Only
// a sort has one, since its answer gives the bins in the order of items that it does not name.
func (e *Exercise) Layout() string {
	if e.Kind != "sort" {
		return ""
	}
	return digest(e.Form.Options)
}

func digest(lines []string) string {
	if lines == nil {
		return ""
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}
