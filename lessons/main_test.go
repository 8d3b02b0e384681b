package lessons_test

import (
	"os"
	"testing"

	"github.com/acklab/acklab/sim"
)

func TestMain(m *testing.M) {
	sim.Main()
	os.Exit(m.Run())
}
