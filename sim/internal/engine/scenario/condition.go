package scenario

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/yamlfile"
)

// The conditions that are not fates.
const (
	Performed = "performed"
	Attempts  = "attempts"
	Order     = "order"
	Received  = "received"
	Replies   = "replies"
	Running   = "running"
)

// Condition is one check of an `expect` or a `goal`.
type Condition struct {
	Pos     yamlfile.Pos
	What    string // a fate, or one of the constants above
	Job     *Job   // nil for all jobs
	Subject string // the actor of Performed and Received, or the message of Attempts
	Bound   Bound  // of Count, or of a fate's Names
	Count   int
	Names   []string // nil if only the Count is checked
	Args    []string // the command of Replies
	Reply   Pattern
}

func (d *decoder) conditions(n *yamlfile.Node, what string) []Condition {
	n.Only(what, keysOf("conditions")...)
	job := pick(n.Get("job"), "job", d.Jobs)
	var all []Condition
	for _, e := range n.Pairs {
		if key := e.Key.Raw; key != "job" {
			if key != Received && key != Replies && key != Running && len(d.Jobs) == 0 {
				e.Key.Fail("`%s` counts what jobs did, and there are none; declare one under `jobs`", key)
			}
			all = append(all, d.condition(Condition{Pos: e.Key.Pos, What: key, Job: job}, e.Value)...)
		}
	}
	if len(all) == 0 {
		n.Fail("%s checks nothing; name a fate, as in {done: 3}", what)
	}
	return all
}

// condition reads the value of one key, which may hold several conditions like c.
func (d *decoder) condition(c Condition, n *yamlfile.Node) []Condition {
	var all []Condition
	switch c.What {
	case Order:
		for _, chain := range n.List() {
			if c.Pos, c.Names = chain.Pos, chain.Texts(); len(c.Names) < 2 {
				chain.Fail("`order` takes lists of two or more names, as in [[order-1, order-2]]")
			}
			all = append(all, c)
		}
	case Replies:
		for _, e := range n.Entries("`replies`") {
			c.Pos, c.Args, c.Reply = e.Key.Pos, probe(e.Key), pattern(e.Value)
			all = append(all, c)
		}
	case Running:
		for _, actor := range n.OneOrMore() {
			c.Names = append(c.Names, pick(actor, "actor", d.Actors).Name)
		}
		if c.Names == nil {
			n.Fail("`running` names nobody; list the actors whose programs must be running")
		}
		all = append(all, c)
	case Performed, Attempts, Received:
		for _, e := range n.Entries("`" + c.What + "`") {
			c.Pos, c.Subject = e.Key.Pos, e.Key.Raw
			if c.What != Attempts {
				d.actorName(e.Key)
			}
			if c.What == Received {
				c.Names = append([]string{}, e.Value.Texts()...)
				d.Receivers = append(d.Receivers, c.Subject)
				all = append(all, c)
				continue
			}
			for _, b := range bounds(e.Value) {
				c.Bound, c.Count = b.bound, b.count()
				all = append(all, c)
			}
		}
	default:
		if len(d.Queues) == 0 {
			c.Pos.Fail("`%s` counts messages, and none are followed; name their stream, list or channel in `queue`", c.What)
		}
		for _, b := range bounds(n) {
			if c.Bound, c.Count, c.Names = b.bound, 0, nil; b.value.Kind == yamlfile.List {
				c.Names = b.names()
			} else {
				c.Count = b.count()
			}
			all = append(all, c)
		}
	}
	return all
}

// probe reads a command that can be sent without changing the run.
func probe(n *yamlfile.Node) []string {
	args, err := resp.Split(n.Raw)
	if err != nil {
		n.Fail("cannot read the command: %v", err)
	}
	if spec := command.Find(args); spec == nil || spec.Is(command.Write|command.Blocks) || spec.Is(command.Control) && spec.Name != "PUBSUB" {
		n.Fail("`replies` takes a command that only looks, such as XLEN, XRANGE, XPENDING or XINFO; %q is not one", n.Raw)
	}
	return args
}
