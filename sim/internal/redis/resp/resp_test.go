package resp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		"  SET  k\tv ":     {"SET", "k", "v"},
		`SET k "a b" ''`:   {"SET", "k", "a b", ""},
		`"\x41\n\"\\\q\x"`: {"A\n\"\\qx"},
		`'it\'s \n'`:       {`it's \n`},
		`a"b c" d\n`:       {"ab c", `d\n`},
		`"a"b`:             nil,
		`it's`:             nil,
		`"a\"`:             nil,
	} {
		if got, err := resp.Split(line); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%s: want %q, got %q and error %v", line, want, got, err)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, line := range []string{`SET k "a\x00\xff b"`, `a 'b\'c' ""`, "é\u00a0\ufffd \\", `"\`} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args, _ := resp.Split(line)
		args = append(args, line)
		if again, err := resp.Split(resp.Join(args)); err != nil || !slices.Equal(again, args) {
			t.Errorf("%q was joined as %s, and split as %q with error %v", args, resp.Join(args), again, err)
		}
	})
}

func TestFormats(t *testing.T) {
	v := resp.Array(resp.Bulks("a\n", "null"), resp.Nil, resp.Int(7), resp.Array(), resp.Error("ERR no"), resp.OK)
	if got, want := v.String(), `[["a\n", "null"], null, 7, [], (error) ERR no, OK]`; got != want {
		t.Errorf("want %s, got %s", want, got)
	}
	if got, want := v.CLI(), "1) 1) \"a\\n\"\n   2) \"null\"\n2) (nil)\n3) (integer) 7\n4) (empty array)\n5) (error) ERR no\n6) OK"; got != want {
		t.Errorf("want\n%s\ngot\n%s", want, got)
	}
	if got := resp.Bulks(make([]string, 10)...).CLI(); !strings.HasPrefix(got, " 1) ") || !strings.HasSuffix(got, "\n10) \"\"") {
		t.Errorf("got\n%s", got)
	}
}

func TestAbridgingLeavesTheOriginal(t *testing.T) {
	v := resp.Array(resp.Bulks("abcdef", "b", "c"), resp.Int(1))
	if got, want := v.Abridged(4, 3).String(), `[["abc…(6 bytes)", b, "…(1 more)"], "…(1 more)"]`; got != want {
		t.Errorf("want %s, got %s", want, got)
	}
	if got := v.String(); got != "[[abcdef, b, c], 1]" {
		t.Errorf("the original is now %s", got)
	}
}
