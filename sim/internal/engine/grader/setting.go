package grader

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// searchedBytes is how much of a run's files is searched for a message's name.
const searchedBytes = 16 << 20

// setting is what all the processes of one run are given.
type setting struct {
	grader *Grader
	dir    string
	env    []string
}

func (g *Grader) newSetting(sc *scenario.Scenario) (setting, error) {
	// It can be the name of a schema, a table or a folder.
	id := "run_" + strings.ToLower(rand.Text()[:12])
	s := setting{grader: g, dir: filepath.Join(g.scratch, id)}
	direct := "127.0.0.1"
	if others := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY")); others == "*" {
		direct = others
	} else if others != "" {
		direct += "," + others
	}
	// A process that is killed does not flush its output, nor does `go run` remove its files.
	usual := []string{"PYTHONUNBUFFERED=1", "GOTMPDIR=" + cmp.Or(os.Getenv("GOTMPDIR"), g.scratch), "NO_PROXY=" + direct, "no_proxy=" + direct}
	s.env = slices.Concat(usual, g.Env, []string{"RUN_ID=" + id, "RUN_DIR=" + s.dir})
	if sc.Produced != nil {
		s.env = append(s.env, "MESSAGES="+strings.Join(sc.Produced, " "))
	}
	return s, os.Mkdir(s.dir, 0o700)
}

// envOf is the environment of a process with that token and name.
func (s setting) envOf(token, consumer string) []string {
	return append(slices.Clone(s.env),
		fmt.Sprintf("REDIS_URL=redis://default:%s@%s", token, s.grader.redis),
		fmt.Sprintf("WORK_URL=http://%s/%s", s.grader.work, token),
		"CONSUMER="+consumer)
}

// mayKeep reports whether a file in the run's folder could have a message's name in it.
func (s setting) mayKeep(message string) (found bool) {
	left := int64(searchedBytes)
	// A file that cannot be read has just been removed.
	_ = filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		file, err := os.Open(path)
		if err != nil {
			return nil
		}
		defer file.Close()
		data, _ := io.ReadAll(io.LimitReader(file, left))
		left -= int64(len(data))
		if found = left == 0 || strings.Contains(path[len(s.dir):], message) || strings.Contains(string(data), message); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func (s setting) remove() {
	_ = os.RemoveAll(s.dir) // the grader tries again when it is closed
}
