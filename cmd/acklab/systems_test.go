package main

import (
	"os"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/acklab/acklab/sim/testenv"
)

// Checking the types takes seconds, where compiling for another system takes minutes.
func TestTheSourceTypeChecksForOtherSystems(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	for _, system := range []string{"windows", "darwin"} {
		all, err := packages.Load(&packages.Config{
			Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes,
			Env:  append(os.Environ(), "GOOS="+system, "GOARCH=arm64", "CGO_ENABLED=0"),
		}, ".")
		if err != nil || len(all) == 0 {
			t.Fatalf("%d packages were loaded: %v", len(all), err)
		}
		if n := packages.PrintErrors(all); n > 0 {
			t.Errorf("acklab has %d errors for %s", n, system)
		}
	}
}
