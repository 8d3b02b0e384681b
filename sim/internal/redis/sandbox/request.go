package sandbox

import (
	"slices"

	"github.com/acklab/acklab/sim/internal/redis/command"
)

// request is a command that has passed Sandbox.check. Its name, args[0], is in upper case.
type request struct {
	spec   *command.Spec
	args   []string
	conn   *Conn // that sent it, or nil
	queued bool  // in a transaction
}

// clone returns a request that may be kept after Conn.Do has returned.
func (r request) clone() request {
	r.args = slices.Clone(r.args)
	return r
}

// keyPositions returns where the keys are in args.
func (r request) keyPositions() []int { return r.spec.Keys(r.args) }

// controlsConnection reports whether the command is about a connection or the server.
// It is then neither held to the limits on data nor allowed to Peek.
func (r request) controlsConnection() bool {
	return r.spec.Is(command.Control) && r.spec.Name != "PUBSUB"
}

func (r request) onlyReadsData() bool { return !r.spec.Is(command.Write) && !r.controlsConnection() }

// consumer names a member of a consumer group.
type consumer struct{ group, name string }

// consumer returns the consumer that the command reads or claims for, if there is one.
func (r request) consumer() (consumer, bool) {
	switch r.spec.Name {
	case "XCLAIM", "XAUTOCLAIM":
		return consumer{r.args[2], r.args[3]}, true
	case "XREADGROUP":
		if at := command.ParseRead(r.args).Group; at > 0 {
			return consumer{r.args[at], r.args[at+1]}, true
		}
	}
	return consumer{}, false
}
