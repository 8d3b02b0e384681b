package sim_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/live"
	"github.com/acklab/acklab/sim/testenv"
)

// saved does some steps in a playground whose clock stands still, and returns its file.
func saved(t *testing.T, steps ...step) string {
	t.Helper()
	sandbox, err := live.Open(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	_ = sandbox.Pause(true) // a failure shows in the next call
	for _, s := range steps {
		if err := sandbox.Act(s); err != nil {
			t.Fatal(s, err)
		}
	}
	file, err := sandbox.Save(t.Context())
	if err != nil {
		return err.Error()
	}
	return string(file)
}

func TestAPlaygroundIsSavedWithItsReplies(t *testing.T) {
	got := saved(t,
		step{"do": "XREAD BLOCK 0 STREAMS s $", "as": "reader"},
		step{"do": `XADD s 1-1 note "a, b: #c"`},
		step{"do": "GET s"},
		step{"drop": "reader", "what": "reply"},
		step{"do": "SET k null", "as": "reader"},
		step{"wait": "90s"},
		step{"do": "MGET k none"},
		step{"do": "BLPOP never 0"},
	)
	const want = `  - do: XREAD BLOCK 0 STREAMS s $
    as: reader
    reply: [[s, [[1-1, [note, "a, b: #c"]]]]]
  - do: 'XADD s 1-1 note "a, b: #c"'
    reply: 1-1
  - do: GET s
    error: WRONGTYPE Operation against a key holding the wrong kind of value
  - drop: reader
    what: reply
  - do: SET k null
    as: reader
  - wait: 90000ms
  - do: MGET k none
    reply: ["null", null]
  - do: BLPOP never 0
`
	if !strings.HasSuffix(got, want) {
		t.Fatalf("got\n%s", got)
	}
	if failures, err := sim.Check(t.Context(), parse(t, strings.Replace(got, "SET k null", "SET k other", 1)), nil); len(failures) != 1 || err != nil {
		t.Errorf("a changed file has the failures %v, and the error %v", failures, err)
	}
	if got := saved(t, step{"wait": "1s"}); !strings.Contains(got, "nothing to save") {
		t.Errorf("with no command: %s", got)
	}
}

func TestAnyTextIsSavedSoThatItPasses(t *testing.T) {
	testenv.Long(t)
	pieces := strings.Split(`a|-|-1|0x1|1e3|: |:| |#|,|[|]|{|}|{n}|*|&|!|%|@|?|>|~|_|...|---|null|Null|true|'|\"|\\|\n|\r|\t|\x00|\xff|\x7f|é|李|\xc2\xa0|\xe2\x80\xa8|\xef\xbb\xbf|<<|`+"`", "|")
	random := rand.New(rand.NewPCG(7, 7))
	for round := range 600 {
		chosen := []string{pieces[round%len(pieces)]}
		for range round / len(pieces) % 4 {
			chosen = append(chosen, pieces[random.IntN(len(pieces))])
		}
		text := strings.Join(chosen, "")
		file := saved(t, step{"do": fmt.Sprintf(`RPUSH l "%s" "%[1]s"`, text)}, step{"do": "LRANGE l 0 -1"}, step{"do": "LPOP l"}, step{"do": fmt.Sprintf(`XINFO "%s"`, text)})
		if !strings.HasPrefix(file, "title:") {
			t.Errorf("%s: %s", text, file)
		}
	}
	long := saved(t, step{"do": "RPUSH l" + strings.Repeat(" x", 500)}, step{"do": "LRANGE l 0 -1"})
	if !strings.HasSuffix(long, ", x, ...]\n") {
		t.Errorf("a long reply is saved as %s", long)
	}
}
