package sandbox_test

import (
	"slices"
	"testing"

	"github.com/acklab/acklab/sim/internal/redis/redistest"
)

func TestConfigGetTellsWhatIsTrueOfTheSandbox(t *testing.T) {
	newBench(t).play(`
		a CONFIG GET maxmemory* => [maxmemory, 67108864, maxmemory-policy, noeviction]
		a CONFIG GET Save save s?ve DATABASES => [DATABASES, 1, Save, "3600 1 300 100 60 10000"]
		a CONFIG GET stream-node-max-[^b]* => [stream-node-max-entries, 100]
		a CONFIG GET dir 'sav\e' "" => []
		a CONFIG GET => (error) ERR wrong number of arguments for 'config|get' command
		a CONFIG SET timeout 1 => (error) ERR CONFIG SET is not available in acklab: ...
		a EVAL "return redis.pcall('CONFIG','GET','save')" 0 => (error) ERR This Redis command is not allowed from script`)
}

func TestConfigGetTellsNothingOfARealServer(t *testing.T) {
	onEachServer(t, func(_ *testing.T, b *bench, _ redistest.Server) {
		b.play(`a CONFIG GET stream-* dir port databases => [databases, 1]`)
	})
}

func TestEachSettingIsOneOfRedis(t *testing.T) {
	theirs, err := redistest.Redis88(t).Client(t).ConfigGet(t.Context(), "*").Result()
	if err != nil {
		t.Fatal(err)
	}
	ours, _ := newBench(t).conn("a").Do([]string{"CONFIG", "GET", "*"})
	ownValue := []string{"databases", "maxmemory", "proto-max-bulk-len", "save"} // a test server may have no snapshots
	for pair := range slices.Chunk(ours.Texts(), 2) {
		if value, ok := theirs[pair[0]]; !ok || value != pair[1] && !slices.Contains(ownValue, pair[0]) {
			t.Errorf("%s is %q, and in Redis %q (%v)", pair[0], pair[1], value, ok)
		}
	}
}
