package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// redisVersion is that of a store that has one, or else the Redis that the sandbox follows.
func (s *Sandbox) redisVersion() string {
	if store, ok := s.store.(interface{ Version() string }); ok {
		return store.Version()
	}
	return "8.8.0"
}

// info describes the sandbox and never the server behind it, which may be shared.
func (s *Sandbox) info(wanted []string) resp.Value {
	listening := 0
	for _, c := range s.conns {
		listening += min(len(c.subscriptions), 1)
	}
	sections := []struct{ title, fields string }{
		{"Server", fmt.Sprintf("redis_version:%s redis_mode:standalone uptime_in_seconds:%d",
			s.redisVersion(), (s.now-Epoch)/1000)},
		{"Clients", fmt.Sprintf("connected_clients:%d blocked_clients:%d pubsub_clients:%d",
			len(s.conns), len(s.waiters), listening)},
		{"Memory", fmt.Sprintf("maxmemory:%d maxmemory_policy:noeviction", MaxBytes)},
		{"Persistence", "loading:0 aof_enabled:0"},
		{"Stats", fmt.Sprintf("pubsub_channels:%d pubsub_patterns:%d pubsubshard_channels:%d",
			len(s.topicNames(channel)), len(s.topicNames(pattern)), len(s.topicNames(shard)))},
		{"Replication", "role:master connected_slaves:0"},
		{"Cluster", "cluster_enabled:0"},
		{"Keyspace", s.keyspaceInfo()},
	}
	var texts []string
	for _, section := range sections {
		if len(wanted) == 0 || slices.ContainsFunc(wanted, func(word string) bool {
			return slices.Contains([]string{"ALL", "DEFAULT", "EVERYTHING", command.Upper(section.title)}, command.Option(word))
		}) {
			lines := append([]string{"# " + section.title}, strings.Fields(section.fields)...)
			texts = append(texts, strings.Join(lines, "\r\n")+"\r\n")
		}
	}
	return resp.Bulk(strings.Join(texts, "\r\n"))
}

func (s *Sandbox) keyspaceInfo() string {
	if len(s.keys) == 0 {
		return ""
	}
	var average int64
	for _, k := range s.expiring {
		average += (k.expires - s.now) / int64(len(s.expiring))
	}
	return fmt.Sprintf("db0:keys=%d,expires=%d,avg_ttl=%d", len(s.keys), len(s.expiring), average)
}
