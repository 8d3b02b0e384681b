package stream

import (
	"math"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

type id struct{ ms, seq uint64 }

var (
	minID = id{}
	maxID = id{math.MaxUint64, math.MaxUint64}
)

const errBadID = refusal("ERR Invalid stream ID specified as stream command argument")

func (a id) less(b id) bool { return a.ms < b.ms || a.ms == b.ms && a.seq < b.seq }

// next wraps round after maxID, as prev does before minID.
func (a id) next() id {
	if a.seq == math.MaxUint64 {
		return id{a.ms + 1, 0}
	}
	return id{a.ms, a.seq + 1}
}

func (a id) prev() id {
	if a.seq == 0 {
		return id{a.ms - 1, math.MaxUint64}
	}
	return id{a.ms, a.seq - 1}
}

func (a id) reply() resp.Value {
	var buf [41]byte
	b := append(strconv.AppendUint(buf[:0], a.ms, 10), '-')
	return resp.Bulk(string(strconv.AppendUint(b, a.seq, 10)))
}

// parseID reads "ms-seq", or "ms" with a sequence of 0.
func parseID(s string) (id, error) { return parsePartial(s, 0) }

func parseIDs(args []string) ([]id, error) {
	ids := make([]id, len(args))
	for i, arg := range args {
		var err error
		if ids[i], err = parseID(arg); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func parsePartial(s string, defaultSeq uint64) (id, error) {
	const longest = 127
	msText, seqText, hasSeq := strings.Cut(command.Option(s), "-")
	ms, ok := command.Unsigned(msText)
	seq := defaultSeq
	if ok && hasSeq {
		seq, ok = command.Unsigned(seqText)
	}
	if !ok || len(s) > longest {
		return id{}, errBadID
	}
	return id{ms, seq}, nil
}

// parseBound also takes "-" and "+".
func parseBound(s string, defaultSeq uint64) (id, error) {
	switch command.Option(s) {
	case "-":
		return minID, nil
	case "+":
		return maxID, nil
	}
	return parsePartial(s, defaultSeq)
}

// parseStart returns the first ID of a range, which a leading "(" makes exclusive.
func parseStart(s string) (id, error) {
	s, exclusive := strings.CutPrefix(s, "(")
	if !exclusive {
		return parseBound(s, 0)
	}
	start, err := parseID(s)
	if err == nil && start == maxID {
		err = refusal("ERR invalid start ID for the interval")
	}
	return start.next(), err
}

func parseEnd(s string) (id, error) {
	s, exclusive := strings.CutPrefix(s, "(")
	if !exclusive {
		return parseBound(s, math.MaxUint64)
	}
	end, err := parsePartial(s, math.MaxUint64)
	if err == nil && end == minID {
		err = refusal("ERR invalid end ID for the interval")
	}
	return end.prev(), err
}

func parseRange(from, to string) (start, end id, err error) {
	if start, err = parseStart(from); err == nil {
		end, err = parseEnd(to)
	}
	return start, end, err
}
