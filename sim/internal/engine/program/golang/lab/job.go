package lab

import (
	"errors"
	"fmt"

	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

var errLost = errors.New(program.ConnectionLost.Str)

// call makes a request of something that is not Redis.
func call(request program.Request) (resp.Value, error) {
	reply := current().ask(request)
	if isLost(reply) {
		return resp.Nil, errLost
	}
	return reply, nil
}

// Refusal is the type of Refused, which lets that be a constant.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Refused is in the error of Work if the job itself said no. After any other error, nobody knows whether it was done.
const Refused Refusal = "the job failed"

// Work performs the actor's job for a message. An empty key is no key.
func Work(name, key string) error {
	reply, err := call(program.Request{Kind: program.Work, Name: name, Key: key})
	if err == nil && reply.Int != 1 {
		return fmt.Errorf("%w for %s", Refused, name)
	}
	return err
}

// Vars returns where the actor's vars are. Each life has a copy of its own.
func Vars() *map[string]any {
	l := current()
	if l.vars == nil {
		l.vars = copyVar(l.env.Vars).(map[string]any)
	}
	return &l.vars
}

func copyVar(value any) any {
	switch v := value.(type) {
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = copyVar(v[i])
		}
		return list
	case map[string]any:
		m := make(map[string]any, len(v))
		for key := range v {
			m[key] = copyVar(v[key])
		}
		return m
	}
	return fmt.Sprint(value)
}
