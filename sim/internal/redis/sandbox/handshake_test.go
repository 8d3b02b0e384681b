package sandbox_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/redistest"
	"github.com/acklab/acklab/sim/internal/redis/remote"
)

func TestConnections(t *testing.T) {
	for name, transcript := range map[string]string{
		"what clients open with": `
			a HELLO 3 SETNAME ann => [server, redis, version, 8.8.0, proto, 3, id, 1, mode, standalone, role, master, modules, []]
			a CLIENT SETINFO LIB-NAME redis-py => OK
			a CLIENT MAINT_NOTIFICATIONS ON => (error) ERR unknown subcommand 'MAINT_NOTIFICATIONS'. Try CLIENT HELP.
			a SELECT 0 => OK
			a SELECT 1 => (error) ERR DB index is out of range
			a CLIENT GETNAME => ann
			b CLIENT ID => 2
			a COMMAND INFO xlen nope => [[xlen, 2, [readonly], 1, 1, 1, [], [], [], []], null]
			a COMMAND DOCS nope LLEN => [llen, [summary, "how long a list is", group, list, arguments, [[name, key, type, key]]]]
			a XINFO help => ["XINFO has these subcommands:", "XINFO CONSUMERS key group", ...
			a COMMAND GETKEYS LMOVE a b LEFT LEFT => [a, b]`,
		"a RESP3 subscriber may send anything": `
			a HELLO 3
			a SUBSCRIBE news
			a PING => PONG
			a PUBLISH news x => 1
			inbox a => [[message, news, x]]
			a HELLO 2
			a PING => [pong, ""]`,
		"QUIT leaves nothing behind": `
			a CLIENT SETNAME ann
			a SUBSCRIBE news
			a QUIT => OK
			a PUBLISH news x => 0
			a CLIENT GETNAME => null
			a CLIENT ID => 2`,
		"a wait can be ended": `
			a BLPOP l 0 => parked
			b WAIT 1 100 => parked
			c CLIENT UNBLOCK 1 ERROR => 1; a (error) UNBLOCKED client unblocked via CLIENT UNBLOCK
			c CLIENT UNBLOCK 1 => 0
			c WAIT 0 0 => 0
			wait 100ms => b 0`,
	} {
		t.Run(name, func(t *testing.T) { newBench(t).play(transcript) })
	}
}

func (b *bench) text(who, line string) string {
	reply, _ := b.conn(who).Do(strings.Fields(line))
	return reply.Str
}

func TestInfoAndClientListDescribeTheSandbox(t *testing.T) {
	b := newBench(t)
	b.play(`
		a HELLO 3 SETNAME ann
		a SET k v EX 5
		a BLPOP l 0 => parked
		gone PING
		close gone
		wait 2s`)
	for line, want := range map[string]string{
		"INFO keyspace Clients": "# Clients\r\nconnected_clients:2\r\nblocked_clients:1\r\npubsub_clients:0\r\n\r\n" +
			"# Keyspace\r\ndb0:keys=1,expires=1,avg_ttl=3000\r\n",
		"CLIENT LIST ID 1 2": "id=1 addr=127.0.0.1:32769 laddr=127.0.0.1:6379 fd=11 name=ann age=2 idle=2 flags=b db=0 " +
			"sub=0 psub=0 ssub=0 multi=-1 watch=0 qbuf=0 qbuf-free=0 argv-mem=0 multi-mem=0 rbs=0 rbp=0 obl=0 oll=0 omem=0 " +
			"omem-shared=0 omem-unshared=0 tot-mem=0 events=r cmd=blpop user=default redir=-1 resp=3 lib-name= lib-ver= " +
			"io-thread=0 tot-net-in=0 tot-net-out=0 tot-cmds=0 read-events=0 avg-pipeline-len-sum=0 avg-pipeline-len-cnt=0\n",
	} {
		if got := b.text("b", line); got != want {
			t.Errorf("%s\n  want %q\n  got  %q", line, want, got)
		}
	}
	if name := b.conn("a").ClientName(); name != "ann" {
		t.Errorf("the client's name is %q", name)
	}
}

func TestClientInfoHasTheFieldsOfRedis(t *testing.T) {
	theirs, err := redistest.Redis88(t).Client(t).Do(t.Context(), "CLIENT", "INFO").Text()
	if err != nil {
		t.Fatal(err)
	}
	values := regexp.MustCompile(`=\S*`)
	if got, want := values.ReplaceAllString(newBench(t).text("a", "CLIENT INFO"), ""), values.ReplaceAllString(theirs, ""); got != want {
		t.Errorf("\n got %swant %s", got, want)
	}
}

// onEachServer runs a test in a sandbox on each real server.
func onEachServer(t *testing.T, test func(t *testing.T, b *bench, server redistest.Server)) {
	redistest.Each(t, func(t *testing.T, target redistest.Server) {
		server, err := remote.Dial(t.Context(), target.URL)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { server.Close() })
		store, err := server.Open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		test(t, newBenchOn(t, store), target)
	})
}

func TestInfoGivesTheServersVersion(t *testing.T) {
	onEachServer(t, func(t *testing.T, b *bench, server redistest.Server) {
		if info := b.text("a", "INFO"); !strings.Contains(info, "redis_version:"+server.Version+"\r\n") {
			t.Error(info)
		}
	})
}

func TestScanFindsEveryKeyThatStays(t *testing.T) {
	b := newBench(t)
	for i := range 25 {
		b.play("a SET k" + strconv.Itoa(i) + " v")
	}
	if first, total := b.FirstKeys(3); !slices.Equal(first, []string{"k0", "k1", "k10"}) || total != 25 {
		t.Errorf("FirstKeys(3) = %v, %d", first, total)
	}
	b.play(`
		a SCAN 0 MATCH k2* => [11, [k2]]
		a DEL k0 k10 k22
		a RENAME k1 k20
		a SCAN 11 MATCH k2* COUNT 5 => [17, []]
		a SCAN 17 MATCH k2* => [0, [k20, k21, k23, k24]]`)
}
