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

func xgroup(db *DB, now int64, args []string) (resp.Value, error) {
	switch sub := command.Option(args[1]); sub {
	case "CREATE":
		return createGroup(db, args)
	case "SETID":
		return setGroupID(db, args)
	case "DESTROY":
		s, err := streamForXgroup(db, args[2])
		if err != nil || s.groups[args[3]] == nil {
			return resp.Int(0), err
		}
		delete(s.groups, args[3])
		return resp.Int(1), nil
	case "CREATECONSUMER":
		_, g, err := groupForXgroup(db, args[2], args[3])
		if err != nil || g.consumer(args[4]) != nil {
			return resp.Int(0), err
		}
		g.touchConsumer(args[4], now)
		return resp.Int(1), nil
	case "DELCONSUMER":
		_, g, err := groupForXgroup(db, args[2], args[3])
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

// streamForXgroup and groupForXgroup are DB.need and DB.needGroup in XGROUP's words.
func streamForXgroup(db *DB, key string) (*stream, error) {
	s, err := db.find(key)
	if s == nil && err == nil {
		return nil, errNoStream
	}
	return s, err
}

func groupForXgroup(db *DB, key, name string) (*stream, *group, error) {
	s, err := streamForXgroup(db, key)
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

func createGroup(db *DB, args []string) (resp.Value, error) {
	key, name := args[2], args[3]
	makeStream, read, err := groupOptions(args, true)
	if err != nil {
		return resp.Nil, err
	}
	s, err := db.find(key)
	switch {
	case err != nil:
		return resp.Nil, err
	case s == nil && !makeStream:
		return resp.Nil, errNoStream
	case len(args) > 8:
		return resp.Nil, errSubcommand(args)
	}
	var last id
	if args[4] != "$" {
		if last, err = parseID(args[4]); err != nil {
			return resp.Nil, err
		}
	} else if s != nil {
		last = s.log.lastID
	}
	if s == nil {
		s = db.create(key)
	}
	if s.groups[name] != nil {
		return resp.Nil, refusal("BUSYGROUP Consumer Group name already exists")
	}
	s.groups[name] = newGroup(last, s.log.capRead(read))
	return resp.OK, nil
}

func setGroupID(db *DB, args []string) (resp.Value, error) {
	_, read, err := groupOptions(args, false)
	if err != nil {
		return resp.Nil, err
	}
	s, g, err := groupForXgroup(db, args[2], args[3])
	if err != nil {
		return resp.Nil, err
	}
	if len(args) > 7 {
		return resp.Nil, errSubcommand(args)
	}
	last := s.log.lastID
	if args[4] != "$" {
		if last, err = parseBound(args[4], 0); err != nil {
			return resp.Nil, err
		}
	}
	g.lastID, g.entriesRead = last, s.log.capRead(read)
	return resp.OK, nil
}
