package sandbox

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var (
	errSyntax  = resp.Error("ERR syntax error")
	errInteger = resp.Error("ERR value is not an integer or out of range")
)

// run answers a checked command that needs no connection. A blocking command
// that finds nothing replies with nil.
func (s *Sandbox) run(spec *command.Spec, args []string) resp.Value {
	if refusal := s.findRoom(spec, args); refusal.IsError() {
		return refusal
	}
	return s.perform(spec, args)
}

func (s *Sandbox) perform(spec *command.Spec, args []string) resp.Value {
	before := s.changes
	reply := s.dispatch(spec, args)
	s.changes = min(s.changes, before+1) // one command may take several writes
	if s.gone() {
		return s.failure()
	}
	return reply
}

func (s *Sandbox) dispatch(spec *command.Spec, args []string) resp.Value {
	if spec.Sub == "HELP" {
		return command.Help(spec.Name)
	}
	switch spec.Name {
	case "BLPOP", "BRPOP", "BZPOPMIN", "BZPOPMAX":
		return s.popFirst(args)
	case "BLMOVE", "BRPOPLPUSH":
		return s.move(args)
	case "BLMPOP", "BZMPOP":
		return s.popMany(args)
	case "EXPIRE", "EXPIREAT", "PEXPIRE", "PEXPIREAT":
		return s.expire(spec, args)
	case "TTL", "PTTL", "EXPIRETIME", "PEXPIRETIME":
		return s.ttl(args)
	case "PERSIST":
		return s.persist(args[1])
	case "SET":
		return s.set(spec, args[1], args[2], args[3:])
	case "SETEX":
		return s.set(spec, args[1], args[3], []string{"EX", args[2]})
	case "PSETEX":
		return s.set(spec, args[1], args[3], []string{"PX", args[2]})
	case "GETEX":
		return s.getex(spec, args[1], args[2:])
	case "COPY":
		return s.copyKey(args)
	case "RENAME", "RENAMENX":
		return s.rename(args)
	case "DBSIZE":
		return resp.Int(len(s.keys))
	case "KEYS":
		return resp.Bulks(matching(args[1], s.Keys())...)
	case "SCAN":
		return s.scanKeys(args)
	case "HSCAN", "SSCAN", "ZSCAN":
		return s.scanMembers(args)
	case "HGETALL", "HKEYS", "HVALS":
		return s.readHash(args)
	case "SMEMBERS", "SDIFF", "SINTER", "SUNION":
		return sorted(s.call(args...), 1)
	case "RANDOMKEY":
		return s.randomKey()
	case "SPOP":
		return s.popRandom(args)
	case "HRANDFIELD", "SRANDMEMBER", "ZRANDMEMBER":
		return s.randomMembers(args)
	case "DELEX":
		return s.delex(spec, args)
	case "OBJECT":
		return s.encoding(args[2])
	case "WAIT":
		_, reply := s.replicaWait(args)
		return reply
	case "PUBLISH":
		return s.publish(args[1], args[2])
	case "SPUBLISH":
		return s.deliver([]topic{{shard, args[1]}}, args[1], args[2])
	case "PUBSUB":
		return s.pubsub(spec, args)
	}
	if spec.Is(command.Write) {
		return s.apply(spec, args)
	}
	return s.call(args...)
}

// write applies a command that the sandbox has made up.
func (s *Sandbox) write(args ...string) resp.Value {
	spec, refusal := command.Lookup(args)
	if spec == nil {
		return refusal
	}
	return s.apply(spec, args)
}
