package lua

import (
	"bufio"
	"crypto/rand"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var update = flag.Bool("update", false, "record Redis 8.8's replies in "+transcript)

// The transcript has scripts, each followed by Redis 8.8's reply after an arrow.
// They get one key, which does not exist, and sampleArgs.
const (
	transcript = "testdata/scripts.txt"
	arrow      = "\n=> "
)

var sampleArgs = []string{"one", "2"}

type sample struct{ source, reply string }

func readSamples(t *testing.T) []sample {
	t.Helper()
	text, err := os.ReadFile(transcript)
	if err != nil {
		t.Fatal(err)
	}
	var samples []sample
	for block := range strings.SplitSeq(strings.TrimSuffix(string(text), "\n\n"), "\n\n") {
		source, reply, ok := strings.Cut(block, arrow)
		if !ok {
			t.Fatalf("%s: no reply after %q", transcript, block)
		}
		samples = append(samples, sample{source, reply})
	}
	return samples
}

// show tells every kind of reply from the others.
func show(v resp.Value) string {
	switch v.Kind {
	case resp.KindArray:
		parts := make([]string, len(v.Elems))
		for i, e := range v.Elems {
			parts[i] = show(e)
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case resp.KindStatus:
		return "+" + strconv.Quote(v.Str)
	case resp.KindError:
		return "-" + strconv.Quote(v.Str)
	case resp.KindBulk:
		return strconv.Quote(v.Str)
	case resp.KindNilArray:
		return "null array"
	default:
		return v.String()
	}
}

func TestRecordedReplies(t *testing.T) {
	for _, s := range readSamples(t) {
		sent := false
		got := show(evaluate(s.source, []string{"key"}, sampleArgs, func([]string) resp.Value {
			sent = true
			return resp.Nil
		}))
		if !sent && got != s.reply {
			t.Errorf("%s\n got %s\nwant %s", s.source, got, s.reply)
		}
	}
}

func TestAgainstRedis(t *testing.T) {
	do := dial(t)
	key := "acklab-test:" + rand.Text()
	var recorded strings.Builder
	for _, s := range readSamples(t) {
		want := show(do(append([]string{"EVAL", s.source, "1", key}, sampleArgs...)))
		do([]string{"DEL", key})
		got := show(evaluate(s.source, []string{key}, sampleArgs, do))
		do([]string{"DEL", key})
		if got != want {
			t.Errorf("%s\n  got %s\nRedis %s", s.source, got, want)
		}
		if want != s.reply && !*update {
			t.Errorf("%s\nrecorded %s\n   Redis %s", s.source, s.reply, want)
		}
		recorded.WriteString(s.source + arrow + want + "\n\n")
	}
	if *update {
		if err := os.WriteFile(transcript, []byte(recorded.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// dial returns a way to send commands to Redis 8.8. A client library would hide
// the difference between a status and a bulk string.
func dial(t *testing.T) func(args []string) resp.Value {
	t.Helper()
	options, err := redis.ParseURL(redistest.Redis88(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := redis.NewDialer(options)(t.Context(), options.Network, options.Addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	in := bufio.NewReader(conn)
	do := func(args []string) resp.Value {
		wire := fmt.Appendf(nil, "*%d\r\n", len(args))
		for _, arg := range args {
			wire = fmt.Appendf(wire, "$%d\r\n%s\r\n", len(arg), arg)
		}
		if _, err := conn.Write(wire); err != nil {
			t.Fatal(err)
		}
		return readReply(t, in)
	}
	if options.Username != "" {
		do([]string{"AUTH", options.Username, options.Password})
	} else if options.Password != "" {
		do([]string{"AUTH", options.Password})
	}
	if reply := do([]string{"SELECT", strconv.Itoa(options.DB)}); reply.IsError() {
		t.Fatal(reply)
	}
	return do
}

func readReply(t *testing.T, in *bufio.Reader) resp.Value {
	t.Helper()
	line, err := in.ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	text := line[1 : len(line)-2]
	n, _ := strconv.ParseInt(text, 10, 64)
	switch kind := line[0]; {
	case kind == '+':
		return resp.Status(text)
	case kind == '-':
		return resp.Error(text)
	case kind == ':':
		return resp.Int(n)
	case kind == '$' && n < 0:
		return resp.Nil
	case kind == '$':
		body := make([]byte, n+2)
		if _, err := io.ReadFull(in, body); err != nil {
			t.Fatal(err)
		}
		return resp.Bulk(string(body[:n]))
	case n < 0:
		return resp.NilArray
	}
	elems := make([]resp.Value, n)
	for i := range elems {
		elems[i] = readReply(t, in)
	}
	return resp.Array(elems...)
}
