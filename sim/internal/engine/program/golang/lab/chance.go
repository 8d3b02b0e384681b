package lab

import (
	"hash/crc32"
	"math/rand/v2"
)

// Chance returns a life's source of random numbers, for one draw. The actor's name and the time of the
// first draw decide them, so a run is repeatable, and yet a restarted worker draws other numbers.
func Chance() *rand.Rand {
	l := current()
	if l.draws++; l.chance == nil {
		l.chance = rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(l.env.Me))), uint64(l.env.Now())))
	}
	return l.chance
}
