package python

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

func (p *process) Fingerprint() uint64 {
	var state strings.Builder
	for depth := range p.thread.CallStackDepth() {
		frame := p.thread.DebugFrame(depth)
		function, ok := frame.Callable().(*starlark.Function)
		if !ok {
			continue
		}
		fmt.Fprintln(&state, frame.Position())
		for i := range frame.NumLocals() {
			_, value := frame.Local(i)
			describe(&state, value)
		}
		if isTop := depth == p.thread.CallStackDepth()-1; isTop {
			globals := function.Globals()
			for _, name := range globals.Keys() {
				describe(&state, globals[name])
			}
		}
	}
	return program.Fingerprint(state.String())
}

// describe writes a variable, which may be unset. A closure is written with what it has captured.
func describe(state *strings.Builder, value starlark.Value) {
	fmt.Fprintln(state, value)
	if function, ok := value.(*starlark.Function); ok {
		for i := range function.NumFreeVars() {
			_, captured := function.FreeVar(i)
			fmt.Fprintln(state, captured)
		}
	}
}
