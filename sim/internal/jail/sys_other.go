//go:build !linux

package jail

import "os"

func executable() (string, error) { return os.Executable() }

// capMemory leaves memory to the watchdog: these systems have no address-space
// limit that a Go process can put on itself.
func capMemory(int) error { return nil }

// confine leaves what a child may reach to its interpreter.
func confine() error { return nil }
