package program

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"

	"go.starlark.net/starlark"
)

// timestamp matches a time of day, in seconds or milliseconds.
var timestamp = regexp.MustCompile(`\d{10,}(\.\d+)?|\d\.\d+e\+(09|12)`)

// Fingerprint sums up where a process has stopped, and its variables, with times of day left out.
// If it is the same twice, and the process gets the same replies, then it is going round in a loop.
func (p *Process) Fingerprint() uint64 {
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
	hash := fnv.New64a()
	hash.Write([]byte(timestamp.ReplaceAllLiteralString(state.String(), "")))
	return hash.Sum64()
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
