package embedded

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
)

const (
	errSyntax     = "ERR syntax error"
	errWrongType  = "WRONGTYPE Operation against a key holding the wrong kind of value"
	errNotInteger = "ERR value is not an integer or out of range"
	errNotFloat   = "ERR value is not a valid float"
	errNegative   = "ERR value is out of range, must be positive"
)

// request is a command's arguments, and the first thing that was found wrong with it. That
// refusal is its reply. From then on the keyspace changes nothing for it, so checks need no early returns.
type request struct {
	name    string
	args    []string // a copy, which reading may normalise
	refusal string
}

func (r *request) refused() bool { return r.refusal != "" }

// check refuses the command unless ok.
func (r *request) check(ok bool, refusal string) {
	if !ok && !r.refused() {
		r.refusal = refusal
	}
}

func (r *request) checkArity(ok bool) {
	if !ok {
		r.check(false, fmt.Sprintf("ERR wrong number of arguments for '%s' command", strings.ToLower(r.name)))
	}
}

// option returns argument i as a keyword, which it also leaves in the command.
func (r *request) option(i int) string {
	r.args[i] = command.Option(r.args[i])
	return r.args[i]
}

func (r *request) integer(i int) int64 {
	n, ok := command.Int(r.args[i])
	r.check(ok, errNotInteger)
	return n
}

// atLeast has one refusal for a small number and for no number.
func (r *request) atLeast(least int64, i int, refusal string) int {
	n, ok := command.Int(r.args[i])
	r.check(ok && n >= least, refusal)
	return r.clamp(i, max(n, least))
}

// index reads a position or a count.
func (r *request) index(i int) int { return r.clamp(i, r.integer(i)) }

// clamp puts n in the command as argument i, cut to a size that is still beyond
// any collection's end but that no sum can overflow.
func (r *request) clamp(i int, n int64) int {
	const far = 1 << 30
	n = max(-far, min(n, far))
	r.args[i] = strconv.FormatInt(n, 10)
	return int(n)
}

// multiPop reads "numkeys key… END [COUNT n]", where END is one of two words.
func (r *request) multiPop(oneEnd, otherEnd string) (keys []string, end string, count int) {
	at := 2 + r.atLeast(1, 1, "ERR numkeys should be greater than 0")
	hasEnd := at < len(r.args) && (r.option(at) == oneEnd || r.option(at) == otherEnd)
	r.check(hasEnd, errSyntax)
	if r.refused() {
		return nil, "", 0
	}
	end, count = r.option(at), 1
	if at+2 < len(r.args) && r.option(at+1) == "COUNT" {
		count = r.atLeast(1, at+2, "ERR count should be greater than 0")
		r.check(at+3 == len(r.args), errSyntax)
	} else {
		r.check(at+1 == len(r.args), errSyntax)
	}
	return r.args[2:at], end, count
}

// limitOption reads the options of SINTERCARD and ZINTERCARD, from argument i on.
func (r *request) limitOption(i int) (limit int) {
	for ; i < len(r.args); i += 2 {
		r.check(i+1 < len(r.args) && r.option(i) == "LIMIT", errSyntax)
		if !r.refused() {
			limit = r.atLeast(0, i+1, "ERR LIMIT can't be negative")
		}
	}
	return limit
}

// either reads one of two words, and reports whether it is the first.
func (r *request) either(i int, one, other string) bool {
	r.check(r.option(i) == one || r.option(i) == other, errSyntax)
	return r.option(i) == one
}

// signed reads a count whose sign gives a direction, so it must have a negation.
func (r *request) signed(i int) int {
	n := r.integer(i)
	r.check(n != math.MinInt64, "ERR value is out of range, value must between -9223372036854775807 and 9223372036854775807")
	return r.clamp(i, n)
}
