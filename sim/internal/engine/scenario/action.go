package scenario

import (
	"maps"
	"slices"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/yamlfile"
)

var actionKeys = append(kindNames(actionKinds), "as", "key", "program", "until", "for", "what")

// ParseAction reads a student's step, given as the keys and values that it
// would have in a file. clients are the undeclared senders so far.
func (s *Scenario) ParseAction(fields map[string]string, clients []string) (_ Step, err error) {
	defer yamlfile.Catch(&err)
	n := &yamlfile.Node{Kind: yamlfile.Map}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		n.Pairs = append(n.Pairs, yamlfile.Pair{Key: &yamlfile.Node{Key: "key", Raw: key}, Value: &yamlfile.Node{Key: key, Raw: fields[key]}})
	}
	n.Only("an action", actionKeys...)
	d := decoder{Scenario: s, clients: slices.Clone(clients)}
	return d.step(n), nil
}

// Fields is the inverse of ParseAction, for repetition n of a step that a student could take.
func (s *Step) Fields(n int) map[string]string {
	verb, millis := string(s.Kind), strconv.FormatInt(s.Millis, 10)+"ms"
	fields := map[string]string{verb: s.Actor, "key": s.Key, "until": s.Until, "what": s.What}
	switch s.Kind {
	case Do:
		args := make([]string, len(s.Args))
		for i, arg := range s.Args {
			args[i] = s.Numbered(arg, n)
		}
		fields[verb], fields["as"] = resp.Join(args), s.Actor
	case Work:
		fields[verb], fields["as"] = s.Name, s.Actor
	case Wait:
		fields[verb] = millis
	case Stall:
		fields["for"] = millis
	case Redis:
		if fields[verb] = string(s.Failure); s.Millis > 0 {
			fields["for"] = millis
		}
	case Heal:
		fields[verb] = s.Job.Name
	}
	if s.Program != nil {
		fields["program"] = s.Program.Name
	}
	maps.DeleteFunc(fields, func(_, value string) bool { return value == "" })
	return fields
}
