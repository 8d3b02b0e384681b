package stream

// stream is the value of one key.
type stream struct {
	log    entryLog
	groups map[string]*group
	dedup  dedup
}

func newStream() *stream {
	return &stream{groups: map[string]*group{}, dedup: newDedup()}
}

func (s *stream) clone() *stream {
	groups := make(map[string]*group, len(s.groups))
	for name, g := range s.groups {
		groups[name] = g.clone()
	}
	return &stream{log: s.log.clone(), groups: groups, dedup: s.dedup.clone()}
}

// refPolicy says what removing an entry does about the groups that still want
// it. The zero value is KEEPREF by default.
type refPolicy string

// option takes name if it is a policy and none was given before.
func (r *refPolicy) option(name string) bool {
	isPolicy := name == "KEEPREF" || name == "DELREF" || name == "ACKED"
	if !isPolicy || *r != "" {
		return false
	}
	*r = refPolicy(name)
	return true
}

// applyPolicy applies a policy to an entry and reports whether it may be removed.
func (s *stream) applyPolicy(target id, policy refPolicy) bool {
	switch policy {
	case "DELREF":
		for _, g := range s.groups {
			g.ack(target)
		}
	case "ACKED":
		for _, g := range s.groups {
			if g.lastID.less(target) || g.find(target) != nil {
				return false
			}
		}
	}
	return true
}

// trim returns how many entries it removed.
func (s *stream) trim(t *trimArgs) (removed int64) {
	if t.by == "" {
		return 0
	}
	log, before := &s.log, s.log.length
	// The other policies look at each entry anyway, so with them "~" trims exactly.
	wholeNodesOnly := t.approx && t.refs != "DELREF" && t.refs != "ACKED"
	for i := 0; i < len(log.nodes); {
		n := log.nodes[i]
		whole := t.covers(log, n.live, n.lastID())
		overLimit := t.limit > 0 && before-log.length+int64(n.live) > t.limit
		if overLimit || wholeNodesOnly && !whole {
			break
		}
		s.trimNode(n, t)
		if whole && n.live == 0 {
			log.dropNode(i)
		} else {
			n.compact()
			i++
		}
		if !whole {
			break
		}
	}
	if log.length < before {
		log.refreshFirstID()
	}
	return before - log.length
}

// trimNode deletes those of a node's entries that are beyond the threshold, as far as the policy allows.
func (s *stream) trimNode(n *node, t *trimArgs) {
	for i := range n.entries {
		e := &n.entries[i]
		if !t.covers(&s.log, 1, e.id) {
			return
		}
		if !e.deleted && s.applyPolicy(e.id, t.refs) {
			s.log.markDeleted(n, e)
		}
	}
}
