package lua

import (
	"context"
	"reflect"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/testenv"
)

func echo(args []string) resp.Value { return resp.Bulks(args...) }

func eval(source string) resp.Value { return evaluate(source, nil, nil, echo) }

func replyOf(reply resp.Value, _ error) resp.Value { return reply }

func evaluate(source string, keys, args []string, call func([]string) resp.Value) resp.Value {
	return replyOf(Run(context.Background(), source, keys, args, call))
}

func TestCompile(t *testing.T) {
	for source, want := range map[string]string{
		"return 1":           `"e0e1f9fabfc9d4800c877a703b823ac0578ff8db"`,
		"while true do end":  `"` + sha1Hex("while true do end") + `"`,
		"\nreturn +":         `-"ERR Error compiling script (new function): user_script:2: unexpected symbol near '+'"`,
		"return 'a\nb'":      `-"ERR Error compiling script (new function): user_script:1: unfinished string near 'a'"`,
		"break":              `-"ERR Error compiling script (new function): user_script:1: no loop to break"`,
		"#!python\nreturn 1": `-"ERR Unexpected engine in script shebang: #!python"`,
	} {
		if got := show(replyOf(Compile(t.Context(), source))); got != want {
			t.Errorf("%q\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestRepliesSurviveTheRoundTrip(t *testing.T) {
	want := resp.Array(resp.Int(-5), resp.Bulk("\x00\xff"), resp.Nil, resp.OK, resp.Error("NOGROUP no"), resp.Array(), resp.Bulks(""))
	var sent []string
	got := evaluate("return redis.call('X', KEYS[1], ARGV[1], 0.5)", []string{"k"}, []string{"a"}, func(args []string) resp.Value {
		sent = args
		return want
	})
	if !reflect.DeepEqual(got, want) || strings.Join(sent, " ") != "X k a 0.5" {
		t.Errorf("sent %q, got %s", sent, show(got))
	}
}

// Each script runs twice in one child, so that anything it left would show.
func TestRepliesThatAreOurOwn(t *testing.T) {
	for source, want := range map[string]string{
		"return {math.random(100), math.random(100)}":                                        "[18, 75]",
		"local t = {} return {tostring(t), tostring(type), tostring(t)}":                     `["table: 0x000000000001", "function: 0x000000000002", "table: 0x000000000001"]`,
		"local s = '' for k in pairs{7, z=1, a=1, m=1, q=1, b=1} do s = s .. k end return s": `"1zamqb"`,
		"return cjson.encode{z=1, a=2, m=3, q=4}":                                            `"{\"z\":1,\"a\":2,\"m\":3,\"q\":4}"`,
		"return cmsgpack.pack{z=1, a=2}":                                                     `"\x82\xa1z\x01\xa1a\x02"`,
		"local s = cjson.encode(1/3) cjson.encode_number_precision(2) return s":              `"0.33333333333333"`,
		"cjson.encode_number_precision(2) return cjson.encode(1/3)":                          `"0.33"`,
		"cjson.decode_array_with_array_mt(true) return cjson.encode(cjson.decode('[[]]'))":   `"[[]]"`,
		"cjson.encode_sparse_array(true) return cjson.encode{[20]=1}":                        `"{\"20\":1}"`,
		"KEYS[#KEYS+1] = 1 return #KEYS":                                                     "1",
		"return {os.clock() < 1e-6, collectgarbage('count')}":                                "[1, 0]",
		"local t = {} t[50000000] = 1 return t[50000000]":                                    "1",
	} {
		for range 2 {
			if got := show(eval(source)); got != want {
				t.Errorf("%s\n got %s\nwant %s", source, got, want)
			}
		}
	}
}

func TestErrorsThatAreOurOwn(t *testing.T) {
	for source, want := range map[string]string{
		"redis.setresp(3)":                               "ERR redis.setresp(3) is not available in acklab",
		`error('a\r\n+OK')`:                              "ERR user_script:1: a  +OK script: ",
		"local t = nil return t[{}]":                     "ERR user_script:1: attempt to index local 't' (a nil value) script: ",
		"local function f() return f() + 1 end f()":      "ERR user_script:1: stack overflow script: ",
		"local function f() assert(pcall(f)) end f()":    "C stack overflow",
		"local function f() coroutine.wrap(f)() end f()": "C stack overflow",
		"return ('a'):find('%f[%w]')":                    "%f is not available in acklab",
	} {
		if got := eval(source); !got.IsError() || !strings.Contains(got.Str, want) {
			t.Errorf("%s\n got %.200s\nwant %s", source, show(got), want)
		}
	}
}

// The script tries every library function that writes on every table it can reach.
func TestNothingShared(t *testing.T) {
	const source = `
		local seen, count = {}, 0
		local function attack(t)
			if type(t) ~= 'table' or seen[t] or t == KEYS or t == ARGV then return end
			seen[t], count = true, count + 1
			for k, v in pairs(t) do
				attack(v)
				assert(not pcall(function() t[k] = 1 end), k)
			end
			attack(getmetatable(t))
			assert(not pcall(function() t.x = 1 end))
			assert(not pcall(rawset, t, 'x', 1))
			assert(not pcall(setmetatable, t, {}))
			assert(not pcall(table.insert, t, 1))
			assert(not pcall(rawset, select(2, pairs(t)), 'x', 1))
			assert(not pcall(rawset, select(2, ipairs(t)), 'x', 1))
		end
		attack(_G)
		attack(getmetatable(''))
		for _, v in ipairs{cjson.null, '', 1, true, type} do assert(not pcall(setmetatable, v, {})) end
		return count`
	if got := eval(source); got.Int != 13 {
		t.Errorf("got %s", show(got))
	}
}

func TestEachLimitStopsAScript(t *testing.T) {
	testenv.Long(t)
	const steps, long = "at most 10000000 steps", "strings of at most 32 MiB"
	for _, c := range []struct{ name, source, want string }{
		{"loop", "\nwhile true do end", steps + " script: " + sha1Hex("\nwhile true do end") + ", on @user_script:2."},
		{"pcall", "while true do pcall(function() while true do end end) end", steps},
		{"xpcall", "local function f() while true do end end return xpcall(f, f)", steps},
		{"coroutine", "return coroutine.resume(coroutine.create(function() while true do end end))", steps},
		{"repeat", "return pcall(string.rep, 'x', 1e9)", long},
		{"doubling", "local s = ('x'):rep(1e6) while true do s = s .. s end", long},
		{"backtracking", "return ('a'):rep(40):find(('a*'):rep(40) .. 'b')", "compute for at most 1s"},
		{"long reply", "return ('x'):rep(2^24)", "return at most 16 MiB"},
		{"branching reply", "local t = {} for i = 1, 60 do t = {t, t} end return t", "return at most 16 MiB"},
		{"circular reply", "local t = {} t[1] = t return t", "nest at most 100 deep"},
		{"circular map", "local t = {} t.map = t return t", "nest at most 100 deep"},
		{"long command", "return pcall(redis.pcall, 'SET', 'k', ('x'):rep(2^24))", "16 MiB in one command"},
		{"deep source", "return " + strings.Repeat("not ", 250_000) + "1", "nests too deeply"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := eval(c.source)
			if !got.IsError() || !strings.HasPrefix(got.Str, "ERR acklab limit: ") || !strings.Contains(got.Str, c.want) {
				t.Errorf("got %.200s, want %s", show(got), c.want)
			}
			if got := eval("return 1"); got.Int != 1 {
				t.Errorf("the next script got %s", show(got))
			}
		})
	}
}

func TestMemoryLimit(t *testing.T) {
	// Where fresh pages are slow to get, time runs out first.
	got := eval("local t = {} for i = 1, 20 do t[i] = ('x'):rep(2^25) end return #t")
	if !strings.Contains(got.Str, "at most 256 MiB of memory") && !strings.Contains(got.Str, "compute for at most") {
		t.Errorf("got %s", show(got))
	}
}

func TestScriptCanReadALongStream(t *testing.T) {
	entries := make([]resp.Value, 100_000)
	for i := range entries {
		entries[i] = resp.Array(resp.Bulk("1700000000000-0"), resp.Bulks("order", "12345"))
	}
	got := evaluate("return redis.call('XRANGE', 's', '-', '+')", nil, nil, func([]string) resp.Value { return resp.Array(entries...) })
	if len(got.Elems) != len(entries) {
		t.Errorf("got %.200s", show(got))
	}
}

func TestCallLimit(t *testing.T) {
	calls := 0
	got := evaluate("while true do pcall(redis.pcall, 'PING') end", nil, nil, func([]string) resp.Value {
		calls++
		return resp.Nil
	})
	if calls != MaxCalls || !strings.Contains(got.Str, "at most 25000 commands") {
		t.Errorf("got %s after %d calls", show(got), calls)
	}
}

func BenchmarkRun(b *testing.B) {
	for _, c := range []struct{ name, source string }{
		{"no calls", "return 1"},
		{"two calls", "if redis.call('SET', KEYS[1] .. ':seen', 1, 'NX') then return redis.call('XADD', KEYS[1], '*', 'a', ARGV[1]) end"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if reply := evaluate(c.source, []string{"s"}, []string{"1"}, echo); reply.IsError() {
					b.Fatal(reply)
				}
			}
		})
	}
}
