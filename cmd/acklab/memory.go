package main

import (
	"errors"
	"math"

	"github.com/dustin/go-humanize"
)

// leastMemory leaves room for a few sandboxes beside the server itself.
const leastMemory = 128 << 20

// memorySize is the value of --memory, in bytes.
type memorySize int64

func (m *memorySize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes < leastMemory || bytes > math.MaxInt64 {
		return errors.New("give a size of at least 128MiB, such as 512MiB or 2GiB")
	}
	*m = memorySize(bytes)
	return nil
}
