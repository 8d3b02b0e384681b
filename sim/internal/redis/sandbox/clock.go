package sandbox

import "math"

// DefaultEpoch is where the virtual clock starts unless there is a reason for another time, in Unix milliseconds.
const DefaultEpoch int64 = 1700000000000

// never is later than any time on the clock.
const never int64 = math.MaxInt64

// clock is the virtual time, in Unix milliseconds.
type clock struct{ epoch, now int64 }

// advance moves the clock to a time, unless that has passed.
func (c *clock) advance(to int64) { c.now = max(c.now, to) }

// remaining returns the longest wait that the clock can count.
func (c *clock) remaining() int64 { return never - c.now }

// after returns the time in ms milliseconds, or never if the clock cannot reach it.
func (c *clock) after(ms int64) int64 { return c.now + min(ms, c.remaining()) }

// timeFormat is how a command gives a time.
type timeFormat struct {
	seconds  bool // or else milliseconds
	relative bool // to now, or else to 1970
}

// absolute turns an amount into Unix milliseconds, unless that overflows.
func (c *clock) absolute(amount int64, format timeFormat) (int64, bool) {
	if format.seconds {
		if amount > math.MaxInt64/1000 || amount < math.MinInt64/1000 {
			return 0, false
		}
		amount *= 1000
	}
	if !format.relative {
		return amount, true
	}
	return c.now + amount, amount <= c.remaining()
}
