package gateway

import (
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// transcribe returns a line for each command and each refusal.
func transcribe(source io.Reader, anonymous bool) []string {
	r := newReader(source)
	r.anonymous = anonymous
	var lines []string
	for {
		args, err := r.next()
		refusal := refusalIn(err)
		switch {
		case err == nil:
			lines = append(lines, resp.Join(args))
		case refusal == nil:
			return lines
		case refusal.fatal:
			return append(lines, "!"+strings.TrimPrefix(refusal.reply.Str, "ERR Protocol error: "))
		default:
			lines = append(lines, "?"+refusal.reply.Str)
		}
	}
}

// Apart from acklab's own limits, this is how Redis 8.8 takes each input.
var readerCases = []struct {
	input     string
	anonymous bool
	want      string
}{
	{"*2\r\n$3\r\nGET\r\n$0\r\n\r\nPING\n", false, `GET "";PING`},
	{"*1\r\n$4\r\na\r\nb\r\n", false, `"a\r\nb"`},
	{"*-1\r\n*0\r\n\r\n \n  SET 'a b' \"\\x41\" \r\n", false, `SET "a b" A`},
	{"*1\r_$4\r_PING__", false, "PING"},
	{"*2\r\n$3\r\nGET\r\n$5\r\nab", false, ""},
	{"GET 'a\r\n", false, "!unbalanced quotes in request"},
	{"*x\r\n", false, "!invalid multibulk length"},
	{"*\r\n", false, "!invalid multibulk length"},
	{"*01\r\n", false, "!invalid multibulk length"},
	{"*2147483648\r\n", false, "!invalid multibulk length"},
	{"*18446744073709551617\r\n", false, "!invalid multibulk length"},
	{"*1\r\n+a\r\n", false, "!expected '$', got '+'"},
	{"*1\r\n\r\n", false, "!expected '$', got '\r'"},
	{"*1\r\n$-1\r\n", false, "!invalid bulk length"},
	{"*1\r\n$+1\r\n", false, "!invalid bulk length"},
	{"*1\r\n$536870913\r\n", false, "!invalid bulk length"},
	{"*1\r\n$536870912\r\n", false, "?" + errArgument.Str},
	{"*2147483647\r\n$1\r\na\r\nPING\r\n", false, "?" + errArguments.Str + ";!expected '$', got 'P'"},
	{"*11\r\n", true, "!unauthenticated multibulk length"},
	{"*1\r\n$16385\r\n", true, "!unauthenticated bulk length"},
	{megabyte[:MaxLine-1] + "\n", false, megabyte[:MaxLine-1]},
	{megabyte[:MaxLine+1], false, "!too big inline request"},
	{"*" + megabyte[:MaxLine], false, "!too big mbulk count string"},
	{"*1\r\n$" + megabyte[:MaxLine], false, "!too big bulk count string"},
}

func TestReader(t *testing.T) {
	for _, c := range readerCases {
		for _, source := range []io.Reader{strings.NewReader(c.input), iotest.OneByteReader(strings.NewReader(c.input))} {
			if got := strings.Join(transcribe(source, c.anonymous), ";"); got != c.want {
				t.Errorf("%.60q: got %.60q, want %.60q", c.input, got, c.want)
			}
		}
	}
}

func TestDeclaredLengthsAllocateNothing(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	transcribe(strings.NewReader("*262144\r\n$1048576\r\nx"), false)
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 16*readBuffer {
		t.Errorf("20 bytes of input allocated %d", bytes)
	}
}

// However the input is cut into packets, it holds the same commands, and each
// reads back the same when a client library sends it.
func FuzzReader(f *testing.F) {
	for _, c := range readerCases {
		f.Add(c.input[:min(len(c.input), 100)], c.anonymous)
	}
	f.Fuzz(func(t *testing.T, input string, anonymous bool) {
		whole := transcribe(strings.NewReader(input), anonymous)
		if pieces := transcribe(iotest.OneByteReader(strings.NewReader(input)), anonymous); !slices.Equal(whole, pieces) {
			t.Fatalf("at once: %q\nbyte by byte: %q", whole, pieces)
		}
		r := newReader(strings.NewReader(input))
		r.anonymous = anonymous
		for args, err := r.next(); err == nil; args, err = r.next() {
			again := transcribe(strings.NewReader(multibulk(args...)), false)
			if !slices.Equal(again, []string{resp.Join(args)}) {
				t.Fatalf("%q reads back as %q", args, again)
			}
		}
	})
}
