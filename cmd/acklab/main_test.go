package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/acklab/acklab/scenarios"
	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden transcripts")

// TestMain puts this binary on the PATH as acklab, and as the load benchmarks' baseline.
func TestMain(m *testing.M) {
	sim.Main()
	testscript.Main(m, map[string]func(){"acklab": main, "bare-websocket": bareServer})
}

func TestScripts(t *testing.T) {
	testenv.Long(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARGS… runs acklab, and checks its exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec("acklab", args[1:]...); err != nil {
					got = err.Error()
				}
				if got != "exit status "+args[0] {
					ts.Fatalf("want exit status %s, got %s", args[0], got)
				}
			},
		},
	})
}

func TestTranscripts(t *testing.T) {
	for _, sc := range scenarios.All() {
		var got bytes.Buffer
		if err := (runCmd{Scenario: sc.Name}).Run(t.Context(), &got); err != nil {
			t.Fatal(err)
		}
		golden := filepath.Join("testdata", "transcripts", sc.Name+".txt")
		if *update {
			if err := os.WriteFile(golden, got.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(golden); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%s is out of date (%v); run go test ./cmd/acklab -run Transcripts -update, and review the diff", golden, err)
		}
	}
}
