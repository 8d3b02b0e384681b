package workers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/acklab/acklab/sim/stage"
)

// replay runs a listing through a program's life, and says where it first differs.
// lineOf gives the listing's line for the program's; if it is nil, lines are not compared.
func replay(ctx context.Context, f function, l *life, lineOf func(int) int) error {
	_, first := funcOf(f).FileLine(funcOf(f).Entry())
	t := &playback{events: slices.DeleteFunc(slices.Clone(l.events), isNoRequest), lineOf: lineOf, firstLine: first}
	rdb := redis.NewClient(&redis.Options{
		Protocol: 2, DisableIdentity: true, MaxRetries: -1,
		Dialer: func(context.Context, string, string) (net.Conn, error) { return &conn{playback: t}, nil },
	})
	defer rdb.Close()
	err := f(&worker{rdb: rdb, name: l.actor, email: t.work, sleep: t.sleep}, ctx)
	if t.mismatch == nil && len(t.events) > 0 {
		return fmt.Errorf("the listing ends (%w), where the program has %s", err, describe(t.events[0]))
	}
	return t.mismatch
}

func isNoRequest(e stage.Event) bool {
	switch e.Kind {
	case "block":
		return e.Command == ""
	case "message":
		return e.Quiet
	case "kill", "crash", "stall", "spin", "print":
		return true
	}
	return false
}

func describe(e stage.Event) string {
	if e.Command != "" {
		return e.Command
	}
	return fmt.Sprintf("%q", e.Text)
}

// playback is what is left of a life.
type playback struct {
	events    []stage.Event
	lineOf    func(int) int
	firstLine int // of the listing, in its file
	mismatch  error
}

var errOver = errors.New("the program's life ended here")

// take compares a request of the listing with the program's next.
func (t *playback) take(request string, same func(stage.Event) bool) (stage.Event, error) {
	if t.mismatch != nil || len(t.events) == 0 {
		return stage.Event{}, errOver
	}
	e := t.events[0]
	t.events = t.events[1:]
	if line := callingLine() - t.firstLine + 1; !same(e) {
		t.mismatch = fmt.Errorf("the listing has %s, where the program has %s", request, describe(e))
	} else if t.lineOf != nil && t.lineOf(e.Line) != line {
		t.mismatch = fmt.Errorf("%s comes from line %d of the listing, but for line %d of the program the stage would mark %d", request, line, e.Line, t.lineOf(e.Line))
	}
	return e, t.mismatch
}

func callingLine() int {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		if frame, more := frames.Next(); !more || strings.HasSuffix(frame.File, "_listing.go") {
			return frame.Line
		}
	}
}

func (t *playback) work(order any, _ ...string) error {
	e, err := t.take(fmt.Sprint("work for ", order), func(e stage.Event) bool {
		name, _, _ := strings.Cut(e.Text[strings.LastIndex(e.Text, " for ")+1:], ",")
		return e.Kind == "work" && name == fmt.Sprint("for ", order)
	})
	if err == nil && e.Outcome != "performed" && e.Outcome != "skipped" {
		return errors.New(e.Text)
	}
	return err
}

func (t *playback) sleep(d time.Duration) {
	// A mismatch stays in the playback, and fails the next command.
	_, _ = t.take("a sleep of "+d.String(), func(e stage.Event) bool {
		slept, _ := time.ParseDuration(e.Text[strings.LastIndex(e.Text, " ")+1:])
		return e.Kind == "sleep" && slept == d
	})
}

// command returns the reply that the program got to the same command.
func (t *playback) command(args []string) (*stage.Reply, error) {
	e, err := t.take(strings.Join(args, " "), func(e stage.Event) bool {
		return e.Command != "" && sameCommand(strings.Fields(e.Command), args)
	})
	if err == nil && e.Kind == "block" && len(t.events) > 0 {
		e, t.events = t.events[0], t.events[1:]
	}
	if err == nil && e.Kind != "command" && e.Kind != "reply" {
		err = errOver
	}
	return e.Reply, err
}

// sameCommand allows for what Redis ignores: the case of keywords, and the order of XREAD's options.
// It allows too for go-redis sending the fields of a map in any order, and writing the = of an exact trim.
func sameCommand(program, listing []string) bool {
	if i := slices.Index(listing, "="); i > 0 && (listing[i-1] == "maxlen" || listing[i-1] == "minid") {
		listing = slices.Concat(listing[:i], listing[i+1:])
	}
	return slices.EqualFunc(sortPairs(program), sortPairs(listing), func(p, l string) bool {
		return p == l || p == strings.ToUpper(p) && l == strings.ToLower(p)
	})
}

func sortPairs(args []string) []string {
	var from, to int
	switch upper := strings.Fields(strings.ToUpper(strings.Join(args, " "))); upper[0] {
	case "XADD":
		from, to = slices.Index(upper, "*")+1, len(args)
	case "XREAD":
		from, to = 1, slices.Index(upper, "STREAMS")
	}
	pairs := slices.SortedFunc(slices.Chunk(args[from:to], 2), slices.Compare)
	return slices.Concat(args[:from], slices.Concat(pairs...), args[to:])
}

// conn is a connection to a playback. It answers on the caller's goroutine, whose stack tells the listing's line.
type conn struct {
	net.Conn
	playback *playback
	replies  bytes.Buffer
}

func (c *conn) Write(data []byte) (int, error) {
	for wire := bytes.NewBuffer(data); wire.Len() > 0; {
		args, err := readCommand(wire)
		if err != nil {
			return 0, err
		}
		if args[0] == "hello" {
			c.replies.WriteString("-ERR unknown command 'hello'\r\n")
			continue
		}
		reply, err := c.playback.command(args)
		if err == nil {
			err = c.answer(reply)
		}
		if err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (c *conn) Read(data []byte) (int, error) {
	if c.replies.Len() == 0 {
		e, err := c.playback.take("a wait for a published message", func(e stage.Event) bool { return e.Kind == "message" })
		if err == nil {
			err = c.answer(e.Reply)
		}
		if err != nil {
			return 0, err
		}
	}
	return c.replies.Read(data)
}

func (*conn) Close() error                     { return nil }
func (*conn) RemoteAddr() net.Addr             { return &net.TCPAddr{} }
func (*conn) SetDeadline(time.Time) error      { return nil }
func (*conn) SetReadDeadline(time.Time) error  { return nil }
func (*conn) SetWriteDeadline(time.Time) error { return nil }

func readCommand(wire *bytes.Buffer) ([]string, error) {
	var count, size int
	if _, err := fmt.Fscanf(wire, "*%d\r\n", &count); err != nil {
		return nil, err
	}
	args := make([]string, count)
	for i := range args {
		if _, err := fmt.Fscanf(wire, "$%d\r\n", &size); err != nil {
			return nil, err
		}
		arg := make([]byte, size+len("\r\n"))
		if _, err := io.ReadFull(wire, arg); err != nil {
			return nil, err
		}
		args[i] = string(arg[:size])
	}
	return args, nil
}

func (c *conn) answer(reply *stage.Reply) error {
	text, err := reply.MarshalJSON()
	if err != nil {
		return err
	}
	var value any
	err = json.Unmarshal(text, &value)
	writeValue(&c.replies, value)
	return err
}

func writeValue(w io.Writer, value any) {
	switch v := value.(type) {
	case nil:
		fmt.Fprint(w, "$-1\r\n")
	case float64:
		fmt.Fprintf(w, ":%.0f\r\n", v)
	case string:
		fmt.Fprintf(w, "$%d\r\n%s\r\n", len(v), v)
	case map[string]any:
		fmt.Fprintf(w, "-%s\r\n", v["error"])
	case []any:
		fmt.Fprintf(w, "*%d\r\n", len(v))
		for _, element := range v {
			writeValue(w, element)
		}
	}
}
