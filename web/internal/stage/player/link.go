package player

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/url"
	"strconv"
	"sync"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
	"github.com/acklab/acklab/web/internal/problem"
)

// Limits on what has to fit in an address.
const (
	maxActions = 500
	maxPacked  = 64 << 10 // bytes of all the actions as JSON, or of an edited program
)

// Link is all that the address of a run holds.
type Link struct {
	Scenario *sim.Scenario
	Exercise *sim.Exercise // or nil
	Trial    string        // a run of the explorer, in place of the script
	Workers  sim.Workers
	Actions  []stage.Action
	Frame    int
	Class    string // the one from whose presentation the run was forked, or ""
}

// Options returns what starts the link's run on a backend.
func (l Link) Options(backend *sim.Backend) stage.Options {
	opts := stage.Options{Backend: backend, Trial: l.Trial, Workers: l.Workers, Actions: l.Actions}
	if l.Exercise != nil {
		opts.Exercise = l.Exercise.ID
	}
	return opts
}

const sameName = "same-name"

var errDamaged = problem.Invalid("this link is damaged; it may have been cut short when it was copied")

// ParseQuery reads the part of a link that is not its path. preferred is the language for a link that leaves it open.
func ParseQuery(query url.Values, preferred string) (l Link, err error) {
	l.Trial, l.Workers.Program = query.Get("fault"), query.Get("program")
	l.Class = query.Get("class")
	l.Workers.SameName = query.Get("restart") == sameName
	if at := query.Get("at"); at != "" {
		if l.Frame, err = strconv.Atoi(at); err != nil || l.Frame < 0 {
			return Link{}, problem.Invalid("this link's frame, %q, is not a whole number", at)
		}
	}
	source, sourceOK := unpack(query.Get("edit"))
	actions, actionsOK := unpack(query.Get("run"))
	if !sourceOK || !actionsOK || actions != nil && json.Unmarshal(actions, &l.Actions) != nil {
		return Link{}, errDamaged
	}
	l.Workers.Source = string(source)
	switch l.Workers.Language = query.Get("language"); {
	case l.Workers.Language == stage.Go, l.Workers.Language == stage.Python:
	case l.Workers.Language != "":
		return Link{}, problem.Invalid("this link's language, %q, is neither go nor python", l.Workers.Language)
	case l.Workers.Source != "":
		l.Workers.Language = stage.LanguageOf(l.Workers.Source)
	case l.Frame > 0 || l.Actions != nil || l.Trial != "":
		l.Workers.Language = stage.Python // a link into a run names any other
	default:
		l.Workers.Language = preferred
	}
	return l, checkSize(l.Actions)
}

// Bilingual reports whether the link's scenario can be run in either language.
func (l Link) Bilingual() bool { return l.Scenario != nil && len(l.Scenario.Languages()) > 1 }

// Query is the inverse of ParseQuery.
func (l Link) Query() url.Values {
	query := url.Values{}
	set := func(key, value string) {
		if value != "" {
			query.Set(key, value)
		}
	}
	set("class", l.Class)
	set("fault", l.Trial)
	if l.Bilingual() {
		set("language", cmp.Or(l.Workers.Language, stage.Go))
	}
	set("program", l.Workers.Program)
	if l.Workers.SameName {
		set("restart", sameName)
	}
	set("edit", pack([]byte(l.Workers.Source)))
	if len(l.Actions) > 0 {
		set("run", pack(marshal(l.Actions)))
	}
	if l.Frame > 0 {
		set("at", strconv.Itoa(l.Frame))
	}
	return query
}

func checkSize(actions []stage.Action) error {
	if len(actions) > maxActions {
		return problem.Invalid("a run holds at most %d actions; rewind, or start again", maxActions)
	}
	if len(marshal(actions)) > maxPacked {
		return problem.Invalid("a run's actions hold at most %d KiB of text; send less, rewind, or start again", maxPacked>>10)
	}
	return nil
}

func marshal(actions []stage.Action) []byte {
	text, _ := json.Marshal(actions) // ints and strings always marshal
	return text
}

// packers are kept, since each takes a megabyte.
var packers = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.DefaultCompression) // the level is valid
	return w
}}

// pack deflates data, and writes it in URL-safe base 64.
func pack(data []byte) string {
	if len(data) == 0 {
		return ""
	}
	var packed bytes.Buffer
	w := packers.Get().(*flate.Writer)
	defer packers.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(data) // a buffer takes any write
	_ = w.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func unpack(text string) (data []byte, ok bool) {
	if text == "" {
		return nil, true
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(data)), maxPacked+1))
	}
	return data, err == nil && len(data) <= maxPacked
}

// Scratch is an empty Redis, on which a lesson's commands are replayed.
var Scratch = func() *sim.Scenario {
	sc, err := sim.Parse("scratch", []byte(`{title: Commands on an empty Redis, steps: [{say: Type commands into the console.}]}`))
	if err != nil {
		panic(err)
	}
	return sc
}()
