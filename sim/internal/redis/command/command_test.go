package command

import (
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/redistest"
)

func TestLookupRefusals(t *testing.T) {
	long := strings.Repeat("x", 200)
	for line, want := range map[string]string{
		"":                 "ERR empty command",
		"nope":             "ERR unknown command 'nope'",
		"ſet k v":          "ERR unknown command 'ſet', with args beginning with: 'k' 'v' ",
		"nope a " + long:   "ERR unknown command 'nope', with args beginning with: 'a' '" + long[:124] + "' ",
		"xLen":             "ERR wrong number of arguments for 'xlen' command",
		"XLEN s t":         "ERR wrong number of arguments for 'xlen' command",
		"XGROUP":           "ERR wrong number of arguments for 'xgroup' command",
		"xgroup create s":  "ERR wrong number of arguments for 'xgroup|create' command",
		"xinfo Straem s":   "ERR unknown subcommand 'Straem'. Try XINFO HELP.",
		"swapdb 0 1":       "ERR SWAPDB is not available in acklab: a sandbox has one database; use RENAME or COPY",
		"script debug yes": "ERR SCRIPT DEBUG is not available in acklab: " + refused["SCRIPT|DEBUG"],
	} {
		if spec, reply := Lookup(strings.Fields(line)); spec != nil || reply.Str != want {
			t.Errorf("%s: %v, %s", line, spec, reply)
		}
	}
}

func TestKnownAndNames(t *testing.T) {
	names := Names()
	if !Known("xAdd") || Known("SWAPDB") || !slices.IsSorted(names) || !slices.Contains(names, "XGROUP") {
		t.Errorf("Names() = %v", names)
	}
}

func TestInt(t *testing.T) {
	for word, want := range map[string]bool{
		"0": true, "-9223372036854775808": true, "12": true,
		"": false, "-": false, "-0": false, "+1": false, "01": false, "1_0": false, "9223372036854775808": false,
	} {
		if _, ok := Int(word); ok != want {
			t.Errorf("Int(%q) is valid: %v", word, ok)
		}
	}
}

func TestTableCoversRedis(t *testing.T) {
	infos, err := redistest.Redis88(t).Client(t).Do(t.Context(), "COMMAND").Slice()
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(infos); i++ {
		info := infos[i].([]any)
		name, flags := info[0].(string), info[2].([]any)
		spec := Find(strings.Split(name, "|"))
		_, isRefused := refused[Upper(name)]
		switch {
		case slices.Contains(flags, "module"): // modules depend on the build
			continue
		case (spec != nil) == isRefused:
			t.Errorf("%s must be either offered or refused", name)
		}
		if spec == nil {
			continue
		}
		infos = append(infos, info[9].([]any)...)
		ours := spec.info()
		for _, field := range []int{1, 3, 4, 5} { // the arity and the range of keys
			if ours.At(field).Int != info[field] && !isShardCommand(name) {
				t.Errorf("%s is %v, and %v in Redis", name, ours.Elems[:6], info[:6])
			}
		}
		for _, flag := range []string{"write", "readonly", "blocking", "noscript", "movablekeys"} {
			if has := slices.Contains(ours.At(2).Texts(), flag); has != slices.Contains(flags, any(flag)) {
				t.Errorf("%s is %s: %v, but Redis has %v", name, flag, has, flags)
			}
		}
	}
}

// Redis lists shard channels as keys, so that a cluster can route by them.
func isShardCommand(name string) bool {
	return name == "spublish" || name == "ssubscribe" || name == "sunsubscribe"
}

func TestSyntaxesFollowTheTable(t *testing.T) {
	var want, got []string
	for name, spec := range commands {
		if spec.accepts(1) || subcommands[name] == nil {
			want = append(want, name)
		}
		for sub := range subcommands[name] {
			want = append(want, name+" "+sub)
		}
	}
	for _, syntax := range Syntaxes() {
		got = append(got, syntax.Name)
		spec := Find(strings.Fields(syntax.Name))
		if spec == nil || syntax.Summary == "" {
			t.Fatalf("%v is not offered, or has no summary", syntax)
		}
		least := len(strings.Fields(syntax.Name))
		for _, arg := range parseArguments(syntax.Args) {
			least += fewestWords(arg)
		}
		if least != max(spec.arity, -spec.arity) {
			t.Errorf("%s %s has at least %d words, but its arity is %d", syntax.Name, syntax.Args, least, spec.arity)
		}
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("want %q\ngot  %q", want, got)
	}
}

func fewestWords(arg argument) int {
	switch {
	case arg.optional:
		return 0
	case arg.kind == "oneof":
		return fewestWords(arg.parts[0])
	case arg.kind == "block":
		n := 0
		for _, part := range arg.parts {
			n += fewestWords(part)
		}
		return n
	}
	return 1
}

func TestParseArguments(t *testing.T) {
	var show func(args []argument) string
	show = func(args []argument) string {
		var words []string
		for _, arg := range args {
			word := arg.name
			if arg.parts != nil {
				word = arg.kind + "(" + show(arg.parts) + ")"
			}
			words = append(words, word+map[bool]string{true: "+"}[arg.multiple]+map[bool]string{true: "?"}[arg.optional])
		}
		return strings.Join(words, " ")
	}
	for notation, want := range map[string]string{
		"key *|id field value [field value ...]": "key oneof(* id) block(field value)+",
		"[channel [channel ...]]":                "channel+?",
		"[MAXLEN|MINID [=|~] threshold]":         "block(oneof(MAXLEN MINID) oneof(= ~)? threshold)?",
		"[NX|IFEQ value|IFNE value] [GET]":       "oneof(NX block(IFEQ value) block(IFNE value))? GET?",
	} {
		if got := show(parseArguments(notation)); got != want {
			t.Errorf("%s\n  want %s\n  got  %s", notation, want, got)
		}
	}
}

// A key that the table missed would reach a shared server without its prefix.
func TestKeysAreWhereRedisFindsThem(t *testing.T) {
	client := redistest.Redis88(t).Client(t)
	lines := []string{
		"XREAD COUNT 1 BLOCK 0 streams a b 0 0",
		"XREADGROUP GROUP STREAMS STREAMS NOACK CLAIM 5 STREAMS a STREAMS > >",
	}
	for _, row := range table {
		for name := range strings.FieldsSeq(row.names) {
			words := append(strings.Split(name, "|"), strings.Fields("2 3 a b c d e")...)
			if row.arity > 0 {
				words = words[:row.arity]
			}
			if name == "MSET" || name == "MSETNX" {
				words = words[:5]
			}
			if !strings.HasPrefix(name, "XREAD") && !isShardCommand(strings.ToLower(name)) {
				lines = append(lines, strings.Join(words, " "))
			}
		}
	}
	for _, line := range lines {
		args := strings.Fields(line)
		spec, _ := Lookup(args)
		if spec == nil {
			continue // a bare container of subcommands
		}
		query := []any{"COMMAND", "GETKEYS"}
		for _, arg := range args {
			query = append(query, arg)
		}
		want, _ := client.Do(t.Context(), query...).StringSlice()
		var got []string
		for _, i := range spec.Keys(args) {
			got = append(got, args[i])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: keys %q, and %q in Redis", line, got, want)
		}
	}
}
