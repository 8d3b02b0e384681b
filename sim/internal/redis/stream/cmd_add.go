package stream

import (
	"math"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// addArgs is a parsed XADD.
type addArgs struct {
	trimArgs
	noCreate bool
	producer string // "" unless the XADD is idempotent
	message  string // "" for IDMPAUTO
	id       id
	autoMS   bool // the ID is "*"
	autoSeq  bool // the ID is "ms-*"
	fields   []string
}

func (a *addArgs) parse(args []string) error {
	for len(args) > 0 {
		n, err := a.option(args)
		if err != nil {
			return err
		}
		if n == 0 {
			if err := a.parseID(args[0]); err != nil {
				return err
			}
			a.fields = args[1:]
			break
		}
		args = args[n:]
	}
	if err := a.finish(false); err != nil {
		return err
	}
	switch {
	case len(a.fields) == 0 || len(a.fields)%2 != 0:
		return refusal("ERR wrong number of arguments for 'xadd' command")
	case a.id == minID && !a.autoMS && !a.autoSeq:
		return refusal("ERR The ID specified in XADD must be greater than 0-0")
	}
	if a.producer != "" && a.message == "" {
		a.message = contentID(a.fields)
	}
	return nil
}

func (a *addArgs) option(args []string) (n int, err error) {
	name := command.Option(args[0])
	switch {
	case name == "NOMKSTREAM":
		a.noCreate = true
		return 1, nil
	case name == "IDMPAUTO" && len(args) > 1:
		n = 2
	case name == "IDMP" && len(args) > 2:
		n, a.message = 3, args[2]
	default:
		return a.trimArgs.option(args)
	}
	switch {
	case a.producer != "":
		return 0, refusal("ERR syntax error, IDMP/IDMPAUTO specified multiple times")
	case args[1] == "":
		return 0, refusef("ERR syntax error, %s requires a non-empty producer ID", name)
	case name == "IDMP" && a.message == "":
		return 0, refusal("ERR syntax error, IDMP requires a non-empty idempotent ID")
	}
	a.producer = args[1]
	return n, nil
}

func (a *addArgs) parseID(s string) (err error) {
	if s == "*" {
		a.autoMS = true
		return nil
	}
	if ms, ok := strings.CutSuffix(s, "-*"); ok {
		a.autoSeq, s = true, ms+"-0"
	}
	a.id, err = parseID(s)
	if err == nil && a.producer != "" {
		return refusal("ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs")
	}
	return err
}

// idAfter returns the new entry's ID, in a stream whose greatest so far is last.
func (a *addArgs) idAfter(last id, now int64) (id, error) {
	at := a.id
	if a.autoMS {
		at = id{ms: uint64(now)}
	}
	switch {
	case last == maxID:
		return at, refusal("ERR The stream has exhausted the last possible ID, unable to add more items")
	case last.less(at):
		return at, nil
	case a.autoMS:
		return last.next(), nil
	case a.autoSeq && at.ms == last.ms && last.seq < math.MaxUint64:
		return last.next(), nil
	default:
		return at, refusal("ERR The ID specified in XADD is equal or smaller than the target stream top item")
	}
}

func xadd(db *DB, now int64, args []string) (resp.Value, error) {
	var a addArgs
	if err := a.parse(args[2:]); err != nil {
		return resp.Nil, err
	}
	s, err := db.find(args[1])
	if err != nil || s == nil && a.noCreate {
		return resp.Nil, err
	}
	if s == nil {
		s = db.create(args[1])
	}
	if a.producer != "" {
		if at, ok := s.dedup.recall(now, a.producer, a.message); ok {
			return at.reply(), nil
		}
	}
	at, err := a.idAfter(s.log.lastID, now)
	if err != nil {
		return resp.Nil, err
	}
	s.log.add(at, resp.Bulks(a.fields...))
	if a.producer != "" {
		s.dedup.remember(a.producer, a.message, at)
	}
	s.trim(&a.trimArgs)
	return at.reply(), nil
}

func xsetid(db *DB, _ int64, args []string) (resp.Value, error) {
	last, err := parseID(args[2])
	if err != nil {
		return resp.Nil, err
	}
	added, maxDeleted := int64(unknown), minID
	for option := range slices.Chunk(args[3:], 2) {
		switch name := command.Option(option[0]); {
		case len(option) == 2 && name == "ENTRIESADDED":
			added, err = atLeast(0, option[1], "ERR entries_added must be positive")
		case len(option) == 2 && name == "MAXDELETEDID":
			if maxDeleted, err = parseID(option[1]); err == nil && last.less(maxDeleted) {
				err = refusal("ERR The ID specified in XSETID is smaller than the provided max_deleted_entry_id")
			}
		default:
			err = errSyntax
		}
		if err != nil {
			return resp.Nil, err
		}
	}
	s, err := db.need(args[1])
	switch {
	case err != nil:
		return resp.Nil, err
	case last.less(s.log.maxDeleted):
		return resp.Nil, refusal("ERR The ID specified in XSETID is smaller than current max_deleted_entry_id")
	case s.log.length > 0 && last.less(s.log.last().id):
		return resp.Nil, refusal("ERR The ID specified in XSETID is smaller than the target stream top item")
	case added != unknown && added < s.log.length:
		return resp.Nil, refusal("ERR The entries_added specified in XSETID is smaller than the target stream length")
	}
	s.log.lastID = last
	if added != unknown {
		s.log.added = added
	}
	if maxDeleted != minID {
		s.log.maxDeleted = maxDeleted
	}
	return resp.OK, nil
}

func xcfgset(db *DB, _ int64, args []string) (resp.Value, error) {
	s, err := db.need(args[1])
	if err != nil {
		return resp.Nil, err
	}
	if len(args) == 2 {
		return resp.Nil, refusal("ERR At least one parameter must be specified")
	}
	return resp.OK, s.dedup.configure(args[2:])
}
