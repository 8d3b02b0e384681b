package words

import (
	"fmt"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var others = map[string]func(exchange) string{
	"PUBLISH": func(x exchange) string {
		if x.reply.Int == 0 {
			return "0: nobody is subscribed, and a channel keeps nothing, so the message is gone."
		}
		return fmt.Sprintf("It went to %s. That does not say that anyone acted on it.", count(x.reply.Int, "subscription", "subscriptions"))
	},
	"SUBSCRIBE":  subscribed,
	"PSUBSCRIBE": subscribed,

	"LPUSH": pushed, "RPUSH": pushed,
	"LPOP": popped, "RPOP": popped, "BLPOP": popped, "BRPOP": popped, "LMPOP": popped, "BLMPOP": popped,
	"LMOVE": moved, "BLMOVE": moved, "RPOPLPUSH": moved, "BRPOPLPUSH": moved,
	"LREM": func(x exchange) string { return count(x.reply.Int, "element", "elements") + " removed." },

	"SET": func(x exchange) string {
		switch {
		case !x.reply.IsNil() || x.has("GET", 3):
			return ""
		case x.has("NX", 3):
			return "nil: the key already exists, so NX left it as it was."
		}
		return "nil: the condition did not hold, so nothing was set."
	},
	"SETNX": flag("1: the key was new, and is set.", "0: the key already exists, and is unchanged."),
	"GET":   absent,
	"SADD":  func(x exchange) string { return count(x.reply.Int, "member was", "members were") + " new to the set." },
	"HSET": func(x exchange) string {
		return count(x.reply.Int, "field was", "fields were") + " new; any others were overwritten."
	},
	"DEL": func(x exchange) string {
		return count(x.reply.Int, "key", "keys") + " deleted. A stream takes its groups and pending lists with it."
	},
	"EXPIRE": flag("1: the expiry is set, on the sandbox's clock.", "0: there is no such key, or the condition did not hold."),
	"TTL":    timeToLive("Seconds"),
	"PTTL":   timeToLive("Milliseconds"),

	"MULTI":   always("Commands on this connection are now queued, and EXEC runs them all with nothing in between."),
	"DISCARD": always("The queued commands were dropped, and none of them ran."),
	"WATCH":   always("The next EXEC will run nothing if any of these keys changes first."),
	"EXEC": func(x exchange) string {
		if x.reply.IsNil() {
			return "nil: a watched key changed, so none of the commands ran."
		}
		for _, reply := range x.reply.Elems {
			if reply.IsError() {
				return "A command failed and the others still ran: Redis rolls nothing back."
			}
		}
		return "One reply for each queued command, in order."
	},
	"EVAL":    scripted,
	"EVALSHA": scripted,
}

func subscribed(exchange) string {
	return "This connection now listens. Pick another sender, and PUBLISH to it."
}

func pushed(x exchange) string {
	return fmt.Sprintf("%s now has %s.", word(x.args[1]), count(x.reply.Int, "element", "elements"))
}

func popped(x exchange) string {
	if x.reply.IsNil() {
		return "nil: there was nothing to pop."
	}
	if x.reply.Kind == resp.KindArray && len(x.reply.Elems) == 0 {
		return ""
	}
	return "What is popped has left Redis: if this client dies now, nothing remembers it."
}

func moved(x exchange) string {
	if x.reply.IsNil() {
		return "nil: there was nothing to move."
	}
	return fmt.Sprintf("The element is in %s now, so it outlives this client until someone removes it.", word(x.args[2]))
}

func absent(x exchange) string {
	if x.reply.IsNil() {
		return "nil: there is no such key, or it has expired."
	}
	return ""
}

func timeToLive(unit string) func(exchange) string {
	return func(x exchange) string {
		switch x.reply.Int {
		case -2:
			return "-2: there is no such key."
		case -1:
			return "-1: the key never expires."
		}
		return unit + " until the key expires, on the sandbox's clock."
	}
}

func scripted(exchange) string { return "What the script returned. No other command ran while it did." }
