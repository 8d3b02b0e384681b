package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim/inspect"
)

func TestAReplicaShowsWhatItsPrimaryHas(t *testing.T) {
	t.Parallel()
	primary := start(t, "repl-diskless-sync no")
	replica := start(t, "replicaof "+strings.Replace(primary.addr(), ":", " ", 1))
	caughtUp := func(mark string) {
		primary.send("SET", "mark", mark)
		eventually(t, func() bool { return replica.Get(t.Context(), "mark").Val() == mark })
	}
	// An older replica gets a group's count of entries read with its first copy, and never again.
	primary.do("early", group+"ADD 5; XREADGROUP GROUP g a COUNT 1 STREAMS K >")
	caughtUp("1")
	primary.do("early", "XREADGROUP GROUP g a COUNT 2 STREAMS K >; XACK K g 1 2 3; XTRIM K MINID 4")
	opts := buildStates(primary)
	caughtUp("2")
	report := documentedUser(replica).inspect(opts)
	for key, state := range states {
		if got := kinds(report, key); got != state.want && !strings.Contains(state.want, "unread-trimmed") && state.old == same {
			t.Errorf("%s: want %q, got %q", key, state.want, got)
		}
	}
	if got := kinds(report, "early"); got != "" || !hasNote(report, "A replica") {
		t.Errorf("a healthy stream is %q, with %q", got, report.Notes)
	}
}

func TestEveryPrimaryOfAClusterIsRead(t *testing.T) {
	t.Parallel()
	// A node's bus needs a free port too.
	bus := freePort(t)
	a, b := start(t, "cluster-enabled yes\ncluster-port "+bus), start(t, "cluster-enabled yes\ncluster-port "+freePort(t))
	a.do("", "CLUSTER ADDSLOTSRANGE 0 8191")
	b.do("", fmt.Sprintf("CLUSTER ADDSLOTSRANGE 8192 16383; CLUSTER MEET %s %s", strings.Replace(a.addr(), ":", " ", 1), bus))
	for node, key := range map[*server]string{&a: "b", &b: "a"} {
		eventually(t, func() bool { return strings.Contains(node.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
		node.do(key, states["poison"].build)
		documentedUser(*node)
	}
	opts, user := a.options(), a.as("inspector:PASSWORD")
	report := user.inspect(opts)
	if kinds(report, "a") != "poison 1" || kinds(report, "b") != "poison 1" || kinds(report, "") != "durability 1, durability 1" {
		t.Fatalf("%+v", report)
	}
	opts.Patterns, user.url = []string{"a"}, user.url+"?addr="+b.addr()
	if report = user.inspect(opts); report.Streams != 1 || report.Refused != 0 {
		t.Fatalf("by name: %+v", report)
	}
	if repair(b, report); b.XLen(t.Context(), "{a}:dlq").Val() != 1 {
		t.Error("the repair made no dead letter")
	}
}

func TestASentinelLeadsToItsPrimary(t *testing.T) {
	t.Parallel()
	primary := start(t, "")
	primary.do("s", states["abandoned"].build)
	documentedUser(primary)
	sentinel := start(t, "sentinel monitor shop "+strings.Replace(primary.addr(), ":", " ", 1)+" 1", "--sentinel")
	for query, want := range map[string]string{"": "is a Sentinel", "?master_name=other": "check master_name"} {
		if _, err := inspect.Run(t.Context(), sentinel.url+query, primary.options()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", query, err)
		}
	}
	sentinel.url += "?master_name=shop&username=inspector&password=PASSWORD"
	if report := sentinel.inspect(primary.options()); kinds(report, "s") != "abandoned 2" || strings.Contains(fmt.Sprint(report), "PASSWORD") {
		t.Errorf("%+v", report)
	}
}
