package words

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var otherReplies = map[string]explainer{
	"PUBLISH":    explainPublish,
	"SUBSCRIBE":  explainSubscribe,
	"PSUBSCRIBE": explainSubscribe,

	"LPUSH": explainPush, "RPUSH": explainPush,
	"LPOP": explainPop, "RPOP": explainPop, "BLPOP": explainPop, "BRPOP": explainPop, "LMPOP": explainPop, "BLMPOP": explainPop,
	"LMOVE": explainMove, "BLMOVE": explainMove, "RPOPLPUSH": explainMove, "BRPOPLPUSH": explainMove,
	"LREM": counting("1 element removed.", "{n} elements removed."),

	"SET":   explainSet,
	"SETNX": yesOrNo("1: the key was new, and is set.", "0: the key already exists, and is unchanged."),
	"GET":   explainGet,
	"SADD":  counting("1 member was new to the set.", "{n} members were new to the set."),
	"HSET":  counting("1 field was new; any others were overwritten.", "{n} fields were new; any others were overwritten."),
	"DEL": counting(
		"1 key deleted. A stream takes its groups and pending lists with it.",
		"{n} keys deleted. A stream takes its groups and pending lists with it."),
	"FLUSHALL": explainFlush, "FLUSHDB": explainFlush,
	"EXPIRE": yesOrNo("1: the expiry is set, on the sandbox's clock.", "0: there is no such key, or the condition did not hold."),
	"TTL":    explainTTL("Seconds until the key expires, on the sandbox's clock."),
	"PTTL":   explainTTL("Milliseconds until the key expires, on the sandbox's clock."),

	"SAVE":   always("A snapshot of all the data is on the disk now. No other command ran meanwhile."),
	"BGSAVE": always("A snapshot is written in the background. Here that takes no time; on a real server, LASTSAVE says when it is done."),
	"WAIT": counting("1 replica has the writes that this connection has made.",
		"{n} replicas are known to have the writes of this connection. WAIT undoes nothing: the primary has them all the same."),
	"WAITAOF": always("The first number is 1 if the writes of this connection are on the primary's disk. The second counts the replicas that have them on theirs."),

	"MULTI":   always("Commands on this connection are now queued, and EXEC runs them all with nothing in between."),
	"DISCARD": always("The queued commands were dropped, and none of them ran."),
	"WATCH":   always("The next EXEC will run nothing if any of these keys changes first."),
	"EXEC":    explainExec,
	"EVAL":    explainEval,
	"EVALSHA": explainEval,
}

func explainPublish(x exchange) string {
	if x.reply.Int == 0 {
		return "0: nobody is subscribed, and a channel keeps nothing, so the message is gone."
	}
	return sayCount(x.reply.Int,
		"It went to 1 subscription. That does not say that anyone acted on it.",
		"It went to {n} subscriptions. That does not say that anyone acted on it.")
}

func explainSubscribe(exchange) string {
	return "This connection now listens. Pick another sender, and PUBLISH to it."
}

func explainFlush(exchange) string {
	return "Every key of this sandbox is deleted, with its groups and pending lists. Subscriptions and scripts stay."
}

func explainPush(x exchange) string {
	return sayCount(x.reply.Int, "{list} now has 1 element.", "{list} now has {n} elements.", "list", quoted(x.args[1]))
}

func explainPop(x exchange) string {
	if x.reply.IsNil() {
		return "nil: there was nothing to pop."
	}
	if x.reply.Kind == resp.KindArray && len(x.reply.Elems) == 0 {
		return ""
	}
	return "What is popped has left Redis: if this client dies now, nothing remembers it."
}

func explainMove(x exchange) string {
	if x.reply.IsNil() {
		return "nil: there was nothing to move."
	}
	return say("The element is in {list} now, so it outlives this client until someone removes it.", "list", quoted(x.args[2]))
}

func explainSet(x exchange) string {
	switch {
	case !x.reply.IsNil() || x.hasOption("GET", 3):
		return ""
	case x.hasOption("NX", 3):
		return "nil: the key already exists, so NX left it as it was."
	}
	return "nil: the condition did not hold, so nothing was set."
}

func explainGet(x exchange) string {
	if x.reply.IsNil() {
		return "nil: there is no such key, or it has expired."
	}
	return ""
}

// explainTTL takes the sentence for a key that expires.
func explainTTL(expires string) explainer {
	return func(x exchange) string {
		switch x.reply.Int {
		case -2:
			return "-2: there is no such key."
		case -1:
			return "-1: the key never expires."
		}
		return expires
	}
}

func explainExec(x exchange) string {
	switch {
	case x.reply.IsNil():
		return "nil: a watched key changed, so none of the commands ran."
	case slices.ContainsFunc(x.reply.Elems, resp.Value.IsError):
		return "A command failed and the others still ran: Redis rolls nothing back."
	}
	return "One reply for each queued command, in order."
}

func explainEval(exchange) string {
	return "What the script returned. No other command ran while it did."
}
