package scenario

import (
	"slices"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/yamlfile"
)

// ServerFault is a failure of Redis that the explorer tries at each point.
type ServerFault struct {
	Failure sandbox.Failure
	Millis  int64
	Key     string // to evict, or "" for the policy's choice
}

// usualOutage is how long a ServerFault lasts unless its file says, in milliseconds.
const usualOutage = 10_000

// maxSeconds is the most in a setting that counts seconds.
const maxSeconds = int(maxDuration / 1e9)

// Settings returns those that the server has in the first part, and in a trial.
func (s *Scenario) Settings() sandbox.Settings {
	if s.Server == nil {
		return sandbox.DefaultSettings()
	}
	return *s.Server
}

// readServer reads the settings that n has, and takes the others from the scenario. It is nil if n is not given.
func readServer(sc *Scenario, n *yamlfile.Node) *sandbox.Settings {
	if n == nil {
		return nil
	}
	n.Only("`server`", keysOf("server")...)
	sc.AboutServer = true
	s := sc.Settings()
	for _, e := range n.Pairs {
		switch v := e.Value; e.Key.Raw {
		case "appendonly":
			s.AppendOnly = v.OneOfAnyCase("yes", "no") == "yes"
		case "appendfsync":
			s.AppendFsync = v.OneOfAnyCase(sandbox.FsyncPolicies...)
		case "save":
			s.Save = saveRules(v)
		case "maxmemory-policy":
			s.MaxmemoryPolicy = v.OneOf("policy", sandbox.EvictionPolicies)
		case "min-replicas-to-write":
			s.MinReplicasToWrite = v.Number(0, Always)
		case "min-replicas-max-lag":
			s.MinReplicasMaxLag = v.Number(0, maxSeconds)
		case "replicas":
			s.Replicas = v.Number(0, 1)
		}
	}
	return &s
}

func saveRules(n *yamlfile.Node) (rules []sandbox.SaveRule) {
	const advice = "`save` takes pairs of seconds and changes, as in \"3600 1 300 100\", or \"\" for no snapshots"
	if n.Kind != yamlfile.Scalar {
		n.Fail(advice)
	}
	for pair := range slices.Chunk(strings.Fields(n.Raw), 2) {
		seconds, badSeconds := strconv.Atoi(pair[0])
		changes, badChanges := strconv.Atoi(pair[len(pair)-1])
		if len(pair) < 2 || badSeconds != nil || badChanges != nil || seconds < 1 || seconds > maxSeconds || changes < 0 {
			n.Fail(advice+"; it has %q", strings.Join(pair, " "))
		}
		rules = append(rules, sandbox.SaveRule{Seconds: seconds, Changes: changes})
	}
	return rules
}

func failure(n *yamlfile.Node) sandbox.Failure {
	names := make([]string, len(sandbox.Failures))
	for i, f := range sandbox.Failures {
		names[i] = string(f)
	}
	return sandbox.Failure(n.OneOf("event of Redis", names))
}

// serverFault reads the event in v, with the `for` and the `key` that n may have.
func serverFault(n, v *yamlfile.Node) ServerFault {
	lasts, key := n.Get("for"), n.Get("key")
	f := ServerFault{Failure: failure(v), Millis: millis(lasts), Key: key.NonBlank()}
	switch {
	case f.Failure == sandbox.Evict && lasts != nil:
		lasts.Fail("an eviction takes no time; remove `for`")
	case f.Failure != sandbox.Evict && key != nil:
		key.Fail("`key` goes only with `redis: evict`; remove it")
	case lasts != nil && f.Millis == 0 && !f.Failure.Stops():
		lasts.Fail("`redis: %s` for no time would change nothing; write a longer time, as in 30s", f.Failure)
	}
	return f
}

func readFailure(d *decoder, s *Step, n, v *yamlfile.Node) {
	f := serverFault(n, v)
	if f.Failure == sandbox.Full || f.Failure == sandbox.CutReplica {
		n.Need("for", "`redis: "+string(f.Failure)+"`")
	}
	s.Failure, s.Millis, s.Key = f.Failure, f.Millis, f.Key
	if !s.IsAction() { // the Scenario is shared once it has been read
		d.AboutServer = true
	}
}

const needsReplica = "`%s` needs a replica; add `replicas: 1` under `server`"

// checkReplicas fails at a step that needs a replica which its part does not have. The steps begin with these settings.
// It returns the settings after them.
func checkReplicas(sc *Scenario, settings sandbox.Settings, steps []Step) sandbox.Settings {
	for _, step := range steps {
		if step.Kind == Reset {
			settings = sc.SettingsAfter(&step)
		}
		if step.Failure.NeedsReplica() && settings.Replicas == 0 {
			step.Pos.Fail(needsReplica, "redis: "+step.Failure)
		}
	}
	return settings
}

// SettingsAfter returns those of the part that a reset starts.
func (s *Scenario) SettingsAfter(reset *Step) sandbox.Settings {
	if reset.Server == nil {
		return s.Settings()
	}
	return *reset.Server
}

// checkServer is for when all of the file has been read.
func checkServer(sc *Scenario) {
	checkReplicas(sc, sc.Settings(), sc.Steps)
	checkReplicas(sc, sc.Settings(), sc.Setup())
	for _, e := range sc.Exercises {
		checkReplicas(sc, checkReplicas(sc, sc.Settings(), sc.Steps[:e.From]), slices.Concat(e.Solution, e.Wrong, e.Then))
	}
}

// readServerFaults reads a list whose items are events, or are written as `redis` steps.
func readServerFaults(sc *Scenario, n *yamlfile.Node) (faults []ServerFault) {
	for _, item := range n.OneOrMore() {
		var options *yamlfile.Node
		event := item
		if item.Kind == yamlfile.Map {
			item.Only("a fault", keysOf("fault")...)
			options, event = item, item.Need("redis", "a fault")
		}
		f := serverFault(options, event)
		if options.Get("for") == nil && f.Failure != sandbox.Evict {
			f.Millis = usualOutage
		}
		switch settings := sc.Settings(); {
		case slices.ContainsFunc(faults, func(other ServerFault) bool { return other.Failure == f.Failure }):
			event.Fail("`faults` has %s already; remove one", f.Failure)
		case f.Failure.NeedsReplica() && settings.Replicas == 0:
			event.Fail(needsReplica, f.Failure)
		case f.Failure == sandbox.Evict && settings.MaxmemoryPolicy == sandbox.NoEviction:
			event.Fail("nothing is ever evicted under noeviction; set another `maxmemory-policy` under `server`")
		}
		faults, sc.AboutServer = append(faults, f), true
	}
	return faults
}

// ServerFaults returns those that the explorer tries.
func (s *Scenario) ServerFaults() []ServerFault {
	if s.Explore == nil {
		return nil
	}
	return s.Explore.Faults
}
