package sandbox_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
)

// generator makes a theme's commands, and spoils some of them.
//
// In a template, a|b is a choice, which may be empty; a comma separates the words
// of one choice; <name> is a value from a pool; and words between [ and ] may be
// left out.
type generator struct {
	*rand.Rand
	theme
	now   func() int64
	pools map[string]func() string // they take the place of value's
	// timeless keeps to mistakes that cannot turn a number into a short time.
	timeless bool
	made     int
	ms       int // of the latest ID given to XADD
}

func newGenerator(seed uint64, th theme, now func() int64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 0)), theme: th, now: now, pools: map[string]func() string{}}
}

var plainPools = map[string]string{
	"key": "a|a|a|a|b|b|c", "any": "s|t|l|m|z|k|k|j|e|h",
	"s": "s|s|s|s|t|t|k", "l": "l|l|m|k", "z": "z|z|y|k", "k": "k|k|j|l|s", "e": "e|e|f|k", "h": "h|h|h|k",
	"group": "g|g|g|h", "consumer": "ann|bob|cy|", "v": "a|b|c|d", "word": "p|q|r|s|7|",
	"side": "LEFT|right", "policy": "KEEPREF|DELREF|ACKED", "ch": "news|news.a|other", "pat": "news*|news.?|*",
	"idle": "0|1|10|100|100|1000", "wait": "0|0.01|0.1|1", "ttl": "1|2|60", "pttl": "1|3|100|5000",
	"float": "0|1|2|3|-1|1.5|0.1|-2.25|1e3|3.0e-5|1e17|12345678.9|5e18|-1.5e300|1e-310|.5|inf|-inf",
	"lex":   "-|+|[p|(p|[r|(r|[|(|[z",
}

// What a spoilt command may get in place of an argument. The first few are timeless.
var junk = []string{
	"x", "", "-1", "0", "9223372036854775807", "-9223372036854775808", "007", "a\nb",
	"-0", "1", "2", "+1", " 1", "1 ", "1.5", "1e2", "0x10", "1_0", "nan", "inf", "-inf", "Infinity",
	"1e400", "1e5000", "1e4932", "-0.0", "5.", "0x1.8p1", "1e", "2147483648", "1e-400", "9223372036854775808", "4294967296",
	"-", "+", "*", "$", ">", "~", "=", "(", "[", "(-", "(+", "(0-0", "0-0", "0-*", "1-", "-1-1", "1--1", "1--01", "1-1-1", "1-*",
	"18446744073709551615", lastID, "(" + lastID, "18446744073709551616", "a\r\nb", "\xff", "ſtreams", "1\x00x", "count\x00",
}

const (
	timelessJunk = 8
	lastID       = "18446744073709551615-18446744073709551615"
)

func (g *generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) pick(choices string) string { return g.one(strings.Split(choices, "|")...) }

func (g *generator) value(name string) string {
	if pool := g.pools[name]; pool != nil {
		return pool()
	}
	if choices, ok := plainPools[name]; ok {
		return g.pick(choices)
	}
	switch name {
	case "new":
		g.ms += g.IntN(3)
		return strconv.Itoa(g.ms) + "-*"
	case "next-id":
		g.ms++
		return strconv.Itoa(g.ms)
	case "far":
		g.ms += 1 << g.IntN(20)
		return strconv.Itoa(g.ms) + "-" + strconv.Itoa(g.IntN(1<<g.IntN(20)))
	case "id":
		return strconv.Itoa(g.IntN(g.ms+2)) + g.pick("|-0|-0|-0|-1")
	case "n":
		return strconv.Itoa(g.IntN(6))
	case "many":
		return strconv.Itoa(g.IntN(400))
	case "index":
		return strconv.Itoa(g.IntN(13) - 6)
	case "text":
		return g.one(strings.Repeat("t", g.IntN(1<<g.IntN(14))), strconv.FormatInt(g.Int64()>>g.IntN(64)*int64(1-2*g.IntN(2)), 10))
	case "score":
		return g.pick("||(") + g.pick("0|1|2|3|-1|1.5|+inf|-inf|-inf|+inf")
	case "at":
		return strconv.FormatInt(g.now()/1000+g.Int64N(4), 10)
	case "at-ms":
		return strconv.FormatInt(g.now()-200+g.Int64N(400), 10)
	case "script":
		return g.one(scripts...)
	}
	panic("no pool is called " + name)
}

func (g *generator) expand(template string) []string {
	var args []string
	skipping := false
	for choices := range strings.FieldsSeq(template) {
		if choices == "[" || choices == "]" {
			skipping = choices == "[" && g.IntN(2) == 0
			continue
		}
		for word := range strings.SplitSeq(g.pick(choices), ",") {
			if skipping || word == "" {
				continue
			}
			if before, name, ok := strings.Cut(word, "<"); ok {
				word = before + g.value(strings.TrimSuffix(name, ">"))
			}
			args = append(args, word)
		}
	}
	return args
}

// next returns the opening commands and then random ones, of which a quarter have mistakes.
func (g *generator) next() []string {
	if g.made++; g.made <= len(g.opening) {
		return g.expand(g.opening[g.made-1])
	}
	for {
		args := g.expand(g.one(g.templates...))
		for spoilt := false; g.IntN(4) == 0 && (!spoilt || !g.timeless); spoilt = true {
			args = g.spoil(args)
		}
		if !excluded(args) {
			return args
		}
	}
}

// spoil makes one mistake, anywhere after the command's name.
func (g *generator) spoil(args []string) []string {
	words, kinds := junk, 9
	if g.timeless {
		words, kinds = junk[:timelessJunk], 5
	}
	if len(args) == 1 {
		return append(args, g.one(words...))
	}
	i, j := 1+g.IntN(len(args)-1), 1+g.IntN(len(args)-1)
	switch g.IntN(kinds) {
	case 0, 1:
		args[i] = g.one(words...)
	case 2:
		return slices.Insert(args, i+1, g.one(words...))
	case 3:
		return slices.Delete(args, i, i+1)
	case 4:
		return args[:i+1]
	case 5:
		return slices.Concat(args, args[i:min(i+2, len(args))])
	case 6:
		args[i], args[j] = args[j], args[i]
	case 7:
		args[i] = strings.ToLower(args[i])
	default:
		other := g.expand(g.one(g.templates...))
		from := g.IntN(len(other))
		return slices.Insert(args, i+1, other[from:min(from+1+g.IntN(3), len(other))]...)
	}
	return args
}

// prefixed returns args with a prefix on each key and channel.
func prefixed(prefix string, args []string) []string {
	spec, _ := command.Lookup(args)
	if spec == nil {
		return args
	}
	positions := spec.Keys(args)
	for i := 1; i < len(args); i++ {
		named := strings.HasSuffix(spec.Name, "SUBSCRIBE") || strings.HasSuffix(spec.Name, "PUBLISH") && i == 1 ||
			spec.Name == "PUBSUB" && i > 1
		if named || slices.Contains(positions, i) {
			args[i] = prefix + args[i]
		}
	}
	return args
}
