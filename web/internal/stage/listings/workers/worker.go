// Package workers holds the Go listings. Only its tests run them; the stage shows their text.
//
// The directive above a listing has the fingerprint of the program that it stands for, which a
// failing test prints. A comment "line N" marks the call that stands for that line's request.
package workers

import (
	"time"

	"github.com/redis/go-redis/v9"
)

// worker has what a program has as r, me, work and sleep.
type worker struct {
	rdb   *redis.Client
	name  string
	email func(order any, key ...string) error
	sleep func(time.Duration)
}
