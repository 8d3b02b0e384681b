//go:build !linux

package proc

import "time"

// SeesThreads says whether Busy can tell anything on this system.
const SeesThreads = false

func busy(int) bool              { return false }
func killMarked(string)          {}
func descendants(int) []int      { return nil }
func computed(int) time.Duration { return 0 }
func resident(int) int64         { return 0 }
func clientOf(int, int) int      { return 0 }
