package lab

import (
	"reflect"
	"time"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// clock is a life's view of the virtual clock, with its timers.
type clock struct {
	life     *life
	read     bool               // since the last request
	timers   map[uintptr]*timer // those that are set, by their channel
	contexts []*timedContext    // those whose deadline is still to come
}

func (c *clock) now() time.Time { return time.UnixMilli(c.life.env.Now()).UTC() }

func (c *clock) until(t time.Time) time.Duration { return t.Sub(c.now()) }

// millis rounds a wait up to the clock's unit.
func millis(d time.Duration) int64 {
	if d%time.Millisecond > 0 {
		return d.Milliseconds() + 1
	}
	return max(d.Milliseconds(), 0)
}

// Now is time.Now.
func Now() time.Time {
	c := &current().clock
	c.read = true
	return c.now()
}

// Since is time.Since.
func Since(t time.Time) time.Duration { return Now().Sub(t) }

// Until is time.Until.
func Until(t time.Time) time.Duration { return t.Sub(Now()) }

// Sleep is time.Sleep.
func Sleep(d time.Duration) { current().ask(program.Request{Kind: program.Sleep, Millis: millis(d)}) }

// timer sends the time on a channel. It does so only when the program looks there, which nobody can tell.
type timer struct {
	life    *life
	channel chan time.Time
	due     time.Time
	period  time.Duration // of a ticker
}

func newTimer(d, period time.Duration) *timer {
	t := &timer{life: current(), channel: make(chan time.Time, 1)}
	t.set(d, period)
	return t
}

func (t *timer) key() uintptr { return reflect.ValueOf(t.channel).Pointer() }

func (t *timer) set(d, period time.Duration) {
	c := &t.life.clock
	if c.timers == nil {
		c.timers = map[uintptr]*timer{}
	}
	t.due, t.period, c.timers[t.key()] = c.now().Add(d), period, t
}

// stop reports whether the program had yet to receive the timer's time.
func (t *timer) stop() (wasSet bool) {
	wasSet = t.life.clock.timers[t.key()] != nil || len(t.channel) > 0
	delete(t.life.clock.timers, t.key())
	if len(t.channel) > 0 {
		<-t.channel
	}
	return wasSet
}

// fire sends the time if it is due. A ticker drops the ticks that the program was too slow for.
func (t *timer) fire() {
	late := -t.life.clock.until(t.due)
	if late < 0 {
		return
	}
	if len(t.channel) == 0 {
		t.channel <- t.due
	}
	if t.period == 0 {
		delete(t.life.clock.timers, t.key())
	} else {
		t.due = t.due.Add((late/t.period + 1) * t.period)
	}
}

// leftFor is how long it is until a channel gets the time, or 0 if it will not.
func (c *clock) leftFor(channel reflect.Value) time.Duration {
	if t := c.timers[channel.Pointer()]; t != nil {
		return max(c.until(t.due), -1)
	}
	return 0
}

// Timer is time.Timer.
type Timer struct {
	C     <-chan time.Time
	timer *timer
}

// NewTimer is time.NewTimer.
func NewTimer(d time.Duration) *Timer {
	t := newTimer(d, 0)
	return &Timer{t.channel, t}
}

// After is time.After.
func After(d time.Duration) <-chan time.Time { return NewTimer(d).C }

// Stop is as for time.Timer.
func (t *Timer) Stop() bool { return t.timer.stop() }

// Reset is as for time.Timer.
func (t *Timer) Reset(d time.Duration) bool {
	wasSet := t.timer.stop()
	t.timer.set(d, 0)
	return wasSet
}

// Ticker is time.Ticker.
type Ticker struct {
	C     <-chan time.Time
	timer *timer
}

// NewTicker is time.NewTicker.
func NewTicker(d time.Duration) *Ticker {
	if d <= 0 {
		panic("non-positive interval for NewTicker")
	}
	t := newTimer(d, d)
	return &Ticker{t.channel, t}
}

// Tick is time.Tick.
func Tick(d time.Duration) <-chan time.Time {
	if d <= 0 {
		return nil
	}
	return NewTicker(d).C
}

// Stop is as for time.Ticker.
func (t *Ticker) Stop() { t.timer.stop() }

// Reset is as for time.Ticker.
func (t *Ticker) Reset(d time.Duration) {
	if d <= 0 {
		panic("non-positive interval for Ticker.Reset")
	}
	t.timer.stop()
	t.timer.set(d, d)
}
