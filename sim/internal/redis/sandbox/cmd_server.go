package sandbox

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func describeCommands(_ *Sandbox, _ *Conn, r request) resp.Value {
	return command.Describe(r.spec, r.args)
}

func serverTime(s *Sandbox, _ *Conn, _ request) resp.Value {
	seconds, microseconds := s.Now()/1000, s.Now()%1000*1000
	return resp.Bulks(strconv.FormatInt(seconds, 10), strconv.FormatInt(microseconds, 10))
}

// info describes the sandbox and never the server behind it, which may be shared.
func info(s *Sandbox, _ *Conn, r request) resp.Value {
	memory := ""
	if wantsSection(r.args[1:], "Memory") { // it reads each key that has changed
		memory = memoryInfo(s)
	}
	sections := []struct{ title, fields string }{
		{"Server", fmt.Sprintf("redis_version:%s redis_mode:standalone uptime_in_seconds:%d",
			s.store.redisVersion(), (s.Now()-s.Server.startedAt)/1000)},
		{"Clients", fmt.Sprintf("connected_clients:%d blocked_clients:%d pubsub_clients:%d",
			len(s.clients.open), len(s.blocked.waiters), s.clients.subscribers())},
		{"Memory", memory},
		{"Persistence", persistenceInfo(&s.Server)},
		{"Stats", fmt.Sprintf("evicted_keys:%d pubsub_channels:%d pubsub_patterns:%d pubsubshard_channels:%d", s.Server.evictor.count,
			len(s.broker.topicNames(channel)), len(s.broker.topicNames(pattern)), len(s.broker.topicNames(shard)))},
		{"Replication", replicationInfo(&s.Server)},
		{"Cluster", "cluster_enabled:0"},
		{"Keyspace", keyspaceInfo(&s.db.keys, s.Now())},
	}
	var texts []string
	for _, section := range sections {
		if wantsSection(r.args[1:], section.title) {
			lines := append([]string{"# " + section.title}, strings.Fields(section.fields)...)
			texts = append(texts, strings.Join(lines, "\r\n")+"\r\n")
		}
	}
	return resp.Bulk(strings.Join(texts, "\r\n"))
}

func wantsSection(wanted []string, title string) bool {
	for _, word := range wanted {
		switch command.Option(word) {
		case "ALL", "DEFAULT", "EVERYTHING", command.Upper(title):
			return true
		}
	}
	return len(wanted) == 0
}

func keyspaceInfo(keys *keyTable, now int64) string {
	if keys.count() == 0 {
		return ""
	}
	var average int64
	for _, k := range keys.expiring {
		average += (k.expires - now) / int64(len(keys.expiring))
	}
	return fmt.Sprintf("db0:keys=%d,expires=%d,avg_ttl=%d", keys.count(), len(keys.expiring), average)
}
