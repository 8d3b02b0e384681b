package gateway

import (
	"crypto/rand"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// exchange is one line of a file in testdata, where @ stands for a key prefix. A
// line may start with marks:
//
//	#  the numbers in the reply depend on the clock
//	~  only the reply's types are compared
//	^  the contents differ, so types are compared at the places that both replies have
//	2  the command is sent on a second connection
//	3  the command is sent only in RESP3
//	<  nothing is sent, and one more value is read
type exchange struct {
	marks string
	args  []string
}

func exchanges(t *testing.T, file, prefix string) []exchange {
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var all []exchange
	for line := range strings.Lines(strings.ReplaceAll(string(text), "@", prefix)) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		words := strings.TrimLeft(line, "#~^23<")
		args, err := resp.Split(words)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		all = append(all, exchange{line[:len(line)-len(words)], args})
	}
	return all
}

var (
	integer = regexp.MustCompile(`(?m)^:\d+\r`)
	scalar  = regexp.MustCompile(`(?m)^(?:([$=])\d+\r\n|([:,+]))[^\r]*\r`)
)

func (e exchange) is(mark string) bool { return strings.Contains(e.marks, mark) }

func (e exchange) comparable(frame string) string {
	switch {
	case e.is("#"):
		return integer.ReplaceAllString(frame, ":\r")
	case e.is("~"):
		return scalar.ReplaceAllString(frame, "$1$2\r")
	}
	return frame
}

func (e exchange) agree(ours, theirs string) bool {
	if !e.is("^") {
		return ours == theirs
	}
	want := typesByPlace(theirs)
	for place, mark := range typesByPlace(ours) {
		if other, shared := want[place]; shared && other != mark {
			return false
		}
	}
	return true
}

// typesByPlace gives the type of each part of a frame, by the keys and indexes that lead to it.
func typesByPlace(frame string) map[string]byte {
	types := map[string]byte{}
	var walk func(place string) string
	walk = func(place string) (text string) {
		text, frame, _ = strings.Cut(frame, crlf)
		mark := text[0]
		types[place] = mark
		n, _ := strconv.Atoi(text[1:])
		switch {
		case (mark == '$' || mark == '=') && n >= 0:
			text, frame = frame[:n], frame[n+len(crlf):]
		case mark == '%':
			for range n {
				walk(place + "/" + walk(place+" key"))
			}
		case mark == '*' || mark == '~':
			for i := range n {
				walk(place + "/" + strconv.Itoa(i))
			}
		}
		return text
	}
	walk("")
	return types
}

// play sends the exchange, alone or as a transaction, and returns its reply.
func (e exchange) play(conns [2]*wire, transaction bool) string {
	w := conns[0]
	if e.is("2") {
		w = conns[1]
	}
	switch {
	case e.is("<"):
	case transaction:
		w.send("MULTI\r\n" + multibulk(e.args...) + "EXEC\r\n")
		w.expect(ok, queued)
		return e.comparable(strings.TrimPrefix(w.frame(), "*1\r\n"))
	default:
		w.send(multibulk(e.args...))
	}
	return e.comparable(w.frame())
}

func dialRedis(t *testing.T, server redistest.Server) *wire {
	u, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	w := dial(t, u.Host)
	if password, set := u.User.Password(); set {
		w.send(multibulk("AUTH", password))
		w.expect(ok)
	}
	return w
}

func TestSameBytesAsRedis(t *testing.T) {
	server := redistest.Redis88(t)
	for _, protocol := range []string{"2", "3"} {
		for _, c := range []struct {
			name, file  string
			transaction bool
		}{
			{"data", "data.txt", false},
			{"data in transactions", "data.txt", true},
			{"connection", "connection.txt", false},
		} {
			t.Run("RESP"+protocol+"/"+c.name, func(t *testing.T) {
				prefix := "gateway-" + rand.Text() + ":"
				t.Cleanup(func() { removeKeys(t, server, prefix) })
				l := newLab(t)
				var ours, theirs [2]*wire
				for i := range ours {
					ours[i], _ = l.join()
					theirs[i] = dialRedis(t, server)
					ours[i].ask("HELLO "+protocol, "")
					theirs[i].ask("HELLO "+protocol, "")
				}
				for _, e := range exchanges(t, c.file, prefix) {
					if e.is("3") && protocol != "3" {
						continue
					}
					if got, want := e.play(ours, c.transaction), e.play(theirs, c.transaction); !e.agree(got, want) {
						t.Errorf("%s %s\n got %.1000q\nwant %.1000q", e.marks, resp.Join(e.args), got, want)
					}
				}
			})
		}
	}
}

func removeKeys(t *testing.T, server redistest.Server, prefix string) {
	w := dialRedis(t, server)
	w.send(multibulk("EVAL", "for _, k in ipairs(redis.call('KEYS', ARGV[1])) do redis.call('DEL', k) end return 0", "0", prefix+"*"))
	w.expect(":0")
}

func TestEveryCommandIsCompared(t *testing.T) {
	compared := map[string]bool{}
	for _, e := range append(exchanges(t, "data.txt", ""), exchanges(t, "connection.txt", "")...) {
		if len(e.args) > 0 {
			compared[command.Upper(e.args[0])] = true
		}
	}
	// These would change the connection's sandbox, and have tests of their own.
	compared["AUTH"], compared["QUIT"], compared["RESET"] = true, true, true
	// These would make a shared server write its data. Each answers with a status, which RESP3 leaves as it is.
	compared["SAVE"], compared["BGSAVE"] = true, true
	for _, name := range command.Names() {
		if !compared[name] {
			t.Errorf("%s is in no file of testdata, so its RESP3 types are unchecked", name)
		}
	}
}
