package main

import (
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/acklab/acklab/sim/testenv"
)

// Checking the types takes seconds, where compiling for another system takes minutes.
func TestTheSourceTypeChecksForOtherSystems(t *testing.T) {
	testenv.Long(t)
	t.Setenv("GOARCH", "arm64")
	t.Setenv("CGO_ENABLED", "0")
	for _, system := range []string{"windows", "darwin"} {
		t.Run(system, func(t *testing.T) {
			t.Setenv("GOOS", system)
			// It fails on any error in a package.
			loadPackages(t, packages.NeedImports|packages.NeedDeps|packages.NeedTypes, "./cmd/acklab")
		})
	}
}
