package stream

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// trimArgs is the options that XADD and XTRIM share.
type trimArgs struct {
	by       string // MAXLEN, MINID, or "" for no trimming
	maxLen   int64
	minID    id
	approx   bool
	limit    int64 // 0 is no limit
	hasLimit bool
	refs     refPolicy
}

// option reads the option that args starts with and returns how many arguments
// it took, or 0 if it is not about trimming.
func (t *trimArgs) option(args []string) (n int, err error) {
	switch name := command.Option(args[0]); {
	case t.refs.option(name):
		return 1, nil
	case len(args) < 2:
		return 0, nil
	case name == "LIMIT":
		t.hasLimit = true
		t.limit, err = atLeast(0, args[1], "ERR The LIMIT argument must be >= 0.")
		return 2, err
	case name != "MAXLEN" && name != "MINID":
		return 0, nil
	case t.by != "":
		return 0, refusal("ERR syntax error, MAXLEN and MINID options at the same time are not compatible")
	default:
		t.by, n = name, 2
		if len(args) > 2 && (args[1] == "~" || args[1] == "=") {
			t.approx, n = args[1] == "~", 3
		}
		if name == "MAXLEN" {
			t.maxLen, err = atLeast(0, args[n-1], "ERR The MAXLEN argument must be >= 0.")
		} else {
			t.minID, err = parseID(args[n-1])
		}
		return n, err
	}
}

// finish checks the options as a whole, and fills in the default limit.
func (t *trimArgs) finish(required bool) error {
	switch {
	case t.by == "" && t.limit != 0:
		return refusal("ERR syntax error, LIMIT cannot be used without specifying a trimming strategy")
	case t.by == "" && required:
		return refusal("ERR syntax error, XTRIM must be called with a trimming strategy")
	case t.hasLimit && !t.approx:
		return refusal("ERR syntax error, LIMIT cannot be used without the special ~ option")
	case t.approx && !t.hasLimit:
		t.limit = 100 * nodeMaxEntries
	}
	return nil
}

// covers reports whether count entries, up to last, are all beyond the threshold.
func (t *trimArgs) covers(l *entryLog, count int, last id) bool {
	if t.by == "MAXLEN" {
		return l.length > t.maxLen && l.length-int64(count) >= t.maxLen
	}
	return last.less(t.minID)
}

func xtrim(db *DB, _ int64, args []string) (resp.Value, error) {
	var t trimArgs
	for rest := args[2:]; len(rest) > 0; {
		n, err := t.option(rest)
		if err != nil {
			return resp.Nil, err
		}
		if n == 0 {
			return resp.Nil, errSyntax
		}
		rest = rest[n:]
	}
	if err := t.finish(true); err != nil {
		return resp.Nil, err
	}
	s, err := db.find(args[1])
	if s == nil {
		return resp.Int(0), err
	}
	return resp.Int(s.trim(&t)), nil
}
