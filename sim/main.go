package sim

import (
	"github.com/acklab/acklab/sim/internal/engine/edit"
	"github.com/acklab/acklab/sim/internal/redis/lua"
)

// Main lets a program run Lua and [Workers.Source] in child processes, under caps on time and
// memory. Call it first in main or TestMain. The children are the same executable, and in
// them Main never returns.
//
// A program that trusts its scenarios and workers needs no Main. Its Lua then runs in
// its own process, and a Workers.Source is refused.
func Main() {
	edit.Main() // first, since a program's child cannot start others, and so runs its Lua itself
	lua.Main()
}
