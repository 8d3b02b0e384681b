package stream

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func errSubcommand(args []string) error {
	return refusef("ERR unknown subcommand or wrong number of arguments for '%.128s'. Try %s HELP.", args[1], args[0])
}

func errUnknownSubcommand(args []string) error {
	return refusef("ERR unknown subcommand '%.128s'. Try %s HELP.", args[1], args[0])
}

func errNoGroup(key, name string) error {
	return refusef("NOGROUP No such consumer group '%s' for key name '%s'", name, key)
}

func (db *DB) xgroup(args []string) (resp.Value, error) {
	switch sub := command.Option(args[1]); sub {
	case "CREATE":
		return db.createGroup(args)
	case "SETID":
		return db.setGroupID(args)
	case "DESTROY":
		s, err := db.groupStream(args[2])
		if err != nil || s.groups[args[3]] == nil {
			return resp.Int(0), err
		}
		delete(s.groups, args[3])
		return resp.Int(1), nil
	case "CREATECONSUMER":
		_, g, err := db.managedGroup(args[2], args[3])
		if err != nil || g.consumer(args[4]) != nil {
			return resp.Int(0), err
		}
		g.visit(args[4], db.now)
		return resp.Int(1), nil
	case "DELCONSUMER":
		_, g, err := db.managedGroup(args[2], args[3])
		if err != nil {
			return resp.Nil, err
		}
		return resp.Int(g.deleteConsumer(args[4])), nil
	default:
		return resp.Nil, errUnknownSubcommand(args)
	}
}

const errNoStream = refusal("ERR The XGROUP subcommand requires the key to exist. " +
	"Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.")

// groupStream and managedGroup are need and needGroup in XGROUP's words.
func (db *DB) groupStream(key string) (*stream, error) {
	s, err := db.find(key)
	if s == nil && err == nil {
		return nil, errNoStream
	}
	return s, err
}

func (db *DB) managedGroup(key, name string) (*stream, *group, error) {
	s, err := db.groupStream(key)
	if err != nil {
		return nil, nil, err
	}
	if s.groups[name] == nil {
		return nil, nil, errNoGroup(key, name)
	}
	return s, s.groups[name], nil
}

// groupOptions reads what follows the ID in CREATE or SETID.
func groupOptions(args []string, creating bool) (makeStream bool, read int64, err error) {
	read = unknown
	for rest := args[5:]; len(rest) > 0 && err == nil; rest = rest[1:] {
		switch name := command.Option(rest[0]); {
		case name == "MKSTREAM" && creating:
			makeStream = true
		case name == "ENTRIESREAD" && len(rest) > 1:
			rest = rest[1:]
			read, err = atLeast(unknown, rest[0], "ERR value for ENTRIESREAD must be positive or -1")
		default:
			err = errSubcommand(args)
		}
	}
	return makeStream, read, err
}

func (db *DB) createGroup(args []string) (resp.Value, error) {
	key, name := args[2], args[3]
	makeStream, read, err := groupOptions(args, true)
	if err != nil {
		return resp.Nil, err
	}
	s, err := db.find(key)
	var last id
	switch {
	case err != nil:
	case s == nil && !makeStream:
		err = errNoStream
	case len(args) > 8:
		err = errSubcommand(args)
	case args[4] != "$":
		last, err = parseID(args[4])
	case s != nil:
		last = s.lastID
	}
	if err != nil {
		return resp.Nil, err
	}
	if s == nil {
		s = db.create(key)
	}
	if s.groups[name] != nil {
		return resp.Nil, refusal("BUSYGROUP Consumer Group name already exists")
	}
	s.groups[name] = newGroup(last, s.capRead(read))
	return resp.OK, nil
}

func (db *DB) setGroupID(args []string) (resp.Value, error) {
	_, read, err := groupOptions(args, false)
	if err != nil {
		return resp.Nil, err
	}
	s, g, err := db.managedGroup(args[2], args[3])
	if err != nil {
		return resp.Nil, err
	}
	if len(args) > 7 {
		return resp.Nil, errSubcommand(args)
	}
	last := s.lastID
	if args[4] != "$" {
		if last, err = parseBound(args[4], 0); err != nil {
			return resp.Nil, err
		}
	}
	g.lastID, g.read = last, s.capRead(read)
	return resp.OK, nil
}

// deleteConsumer returns how many pending entries went with it.
func (g *group) deleteConsumer(name string) int {
	c, ok := g.consumers.Delete(name)
	if !ok {
		return 0
	}
	lost := c.pending.Items()
	for _, p := range lost {
		g.ack(p.id)
	}
	return len(lost)
}
