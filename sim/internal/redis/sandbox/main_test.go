package sandbox_test

import (
	"os"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/lua"
)

func TestMain(m *testing.M) {
	lua.Main()
	os.Exit(m.Run())
}
