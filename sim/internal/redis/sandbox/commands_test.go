package sandbox

import (
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/command"
)

func TestTheHandlersAgreeWithTheCommandTable(t *testing.T) {
	for name := range handlers {
		if !command.Known(name) {
			t.Errorf("%s has a handler, but package command does not offer it", name)
		}
	}
	for _, name := range command.Names() {
		if command.Find([]string{name}).Is(command.Control) && handlers[name] == nil {
			t.Errorf("%s has no handler, and must not reach a backend", name)
		}
	}
}
