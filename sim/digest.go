package sim

import (
	"crypto/sha256"
	"fmt"
)

// Digest changes whenever the text of the scenario's file does.
func (s *Scenario) Digest() string { return fmt.Sprintf("%x", sha256.Sum256(s.data)) }
