package sandbox

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// These handlers answer at once. It is blockedClients that waits, if they find nothing.

// poppedKind returns the type of key that a blocking pop takes from.
func poppedKind(name string) string {
	if strings.HasPrefix(name, "BZ") {
		return "zset"
	}
	return "list"
}

// nonBlocking returns the name of a blocking pop or move without its B.
func nonBlocking(spec *command.Spec) string { return spec.Name[1:] }

// popTimeout returns the timeout of a blocking pop or move in milliseconds.
func popTimeout(c *clock, args []string) (ms int64, refusal resp.Value) {
	text := args[len(args)-1]
	if strings.HasSuffix(args[0], "MPOP") {
		text = args[1]
	}
	seconds, ok := parseSeconds(text)
	// The margin keeps 1.1 s from rounding up to 1101 ms.
	exact := math.Ceil(seconds * 1000 * (1 - 1e-15))
	switch {
	case !ok:
		return 0, resp.Error("ERR timeout is not a float or out of range")
	case exact < 0:
		return 0, resp.Error("ERR timeout is negative")
	case exact >= float64(c.remaining()):
		return 0, resp.Error("ERR timeout is out of range")
	}
	return int64(exact), resp.Nil
}

// parseSeconds accepts what C does: hexadecimal needs no exponent, digits have
// no underscores, and the range is that of a long double.
func parseSeconds(text string) (float64, bool) {
	const longest, maxExponent = 5 << 10, 16384
	text = command.Upper(text)
	if len(text) >= longest || strings.Contains(text, "_") {
		return 0, false
	}
	if strings.Contains(text, "X") && !strings.Contains(text, "P") {
		text += "P0"
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil && math.IsInf(seconds, 0) {
		wide, _, err := big.ParseFloat(text, 0, 64, big.ToNearestEven)
		return seconds, err == nil && !wide.IsInf() && wide.MantExp(nil) <= maxExponent
	}
	return seconds, err == nil && !math.IsNaN(seconds)
}

// popFirst is BLPOP, BRPOP, BZPOPMIN or BZPOPMAX without the wait.
func popFirst(db *database, r request) resp.Value {
	args := r.args
	if _, refusal := popTimeout(db.clock, args); refusal.IsError() {
		return refusal
	}
	for _, name := range args[1 : len(args)-1] {
		if !db.keys.has(name) {
			continue
		}
		switch popped := db.write(nonBlocking(r.spec), name); popped.Kind {
		case resp.KindError:
			return popped
		case resp.KindArray:
			return resp.Array(resp.Bulk(name), popped.At(0), popped.At(1))
		default:
			return resp.Array(resp.Bulk(name), popped)
		}
	}
	return resp.NilArray
}

// move is BLMOVE or BRPOPLPUSH without the wait.
func move(db *database, r request) resp.Value {
	args := r.args
	operands := args[1 : len(args)-1]
	for _, side := range operands[2:] {
		if !isEnd("list", side) {
			return errSyntax
		}
	}
	if _, refusal := popTimeout(db.clock, args); refusal.IsError() {
		return refusal
	}
	return db.write(slices.Concat([]string{nonBlocking(r.spec)}, operands)...)
}

// popMany is BLMPOP or BZMPOP without the wait. Redis finds fault with the
// timeout last, but before it pops.
func popMany(db *database, r request) resp.Value {
	args := r.args
	n, ok := command.Int(args[2])
	if !ok || n <= 0 {
		return resp.Error("ERR numkeys should be greater than 0")
	}
	if n >= int64(len(args)-3) || !isEnd(poppedKind(args[0]), args[3+n]) {
		return errSyntax
	}
	if options := args[4+n:]; len(options) > 0 {
		if len(options) < 2 || command.Option(options[0]) != "COUNT" {
			return errSyntax
		}
		if count, _ := command.Int(options[1]); count <= 0 {
			return resp.Error("ERR count should be greater than 0")
		}
		if len(options) > 2 {
			return errSyntax
		}
	}
	if _, refusal := popTimeout(db.clock, args); refusal.IsError() {
		return refusal
	}
	return db.write(slices.Concat([]string{nonBlocking(r.spec)}, args[2:])...)
}

// isEnd reports whether a word names an end of a list or a sorted set.
func isEnd(kind, word string) bool {
	word = command.Option(word)
	if kind == "zset" {
		return word == "MIN" || word == "MAX"
	}
	return word == "LEFT" || word == "RIGHT"
}
