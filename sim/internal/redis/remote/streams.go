package remote

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// streams makes a server's streams run on the virtual clock. The server keeps the entries
// and the groups. What it would take from its own clock is kept here.
type streams struct {
	conn      *storeConn
	server    version
	now       int64 // of the command being run
	times     timeTable
	producers producerTable
}

// do adapts a command that reads the server's clock. It sends any other as it is, and follows what that did to streams.
func (s *streams) do(now int64, spec *command.Spec, args []string) resp.Value {
	s.now = now
	switch spec.Name {
	case "XADD":
		return s.xadd(args)
	case "XREAD":
		return s.conn.callWithoutBlocking(args)
	case "XREADGROUP":
		return s.xreadgroup(args)
	case "XCLAIM":
		return s.xclaim(args)
	case "XAUTOCLAIM":
		return s.xautoclaim(args)
	case "XPENDING":
		return s.xpending(args)
	case "XINFO":
		return s.xinfo(spec, args)
	}
	reply := s.conn.call(args...)
	if !reply.IsError() {
		s.times.follow(now, spec, args, reply)
		s.producers.follow(s.conn, spec, args, reply)
	}
	return reply
}

func (s *streams) pendingList(key, group string) pendingList {
	return pendingList{conn: s.conn, server: s.server, now: s.now, key: key, group: group, times: s.times.group(key, group)}
}

// didNothing reports whether RENAME, RENAMENX or COPY left both keys as they were.
func didNothing(reply resp.Value) bool { return reply.Kind == resp.KindInt && reply.Int == 0 }
