package command

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Describe answers COMMAND, with what the table offers.
func Describe(spec *Spec, args []string) resp.Value {
	switch spec.Sub {
	case "COUNT":
		return resp.Int(len(commands))
	case "LIST":
		if len(args) > 2 {
			return Unavailable("COMMAND LIST with a filter", "list all commands")
		}
		return resp.Bulks(slices.Sorted(maps.Keys(descriptions()))...)
	case "GETKEYS":
		return keysOf(args[2:])
	}
	names := args[min(len(args), 2):]
	if len(names) == 0 {
		names = Names()
	}
	var elems []resp.Value
	for _, name := range names {
		name = strings.ToLower(Upper(name))
		switch d, ok := descriptions()[name]; {
		case spec.Sub != "DOCS":
			elems = append(elems, d.info)
		case ok:
			elems = append(elems, resp.Bulk(name), d.docs)
		}
	}
	return resp.Array(elems...)
}

type description struct{ info, docs resp.Value }

// descriptions is keyed by full name.
var descriptions = sync.OnceValue(func() map[string]description {
	byName := map[string]description{}
	for _, spec := range commands {
		for _, s := range append(spec.subs(), spec) {
			byName[s.FullName()] = description{s.info(), s.docs()}
		}
	}
	return byName
})

func (s *Spec) subs() []*Spec {
	if s.Sub != "" {
		return nil
	}
	return slices.SortedFunc(maps.Values(subcommands[s.Name]), func(a, b *Spec) int { return strings.Compare(a.Sub, b.Sub) })
}

// info leaves the ACL categories, tips and key specifications empty.
func (s *Spec) info() resp.Value {
	var keys locator
	if s.keys != nil {
		keys = *s.keys
	}
	var flags, subs []resp.Value
	for _, sub := range s.subs() {
		subs = append(subs, sub.info())
	}
	flag := func(name string, has bool) {
		if has {
			flags = append(flags, resp.Status(name))
		}
	}
	reads := !s.Is(Write|Control) && !strings.HasPrefix(s.Name, "WAIT") && s.Sub != "HELP" && subs == nil
	flag("write", s.Is(Write) && !strings.HasSuffix(s.Name, "PUBLISH"))
	flag("readonly", reads || strings.HasSuffix(s.Name, "_RO"))
	flag("noscript", s.Is(NoScript) && subs == nil)
	flag("blocking", s.Is(Blocks))
	flag("movablekeys", keys.movable)
	return resp.Array(resp.Bulk(s.FullName()), resp.Int(s.arity), resp.Array(flags...),
		resp.Int(keys.first), resp.Int(keys.last), resp.Int(keys.step),
		resp.Array(), resp.Array(), resp.Array(), resp.Array(subs...))
}

func (s *Spec) docs() resp.Value {
	// A command that has only subcommands sorts just before the first of them.
	name := strings.TrimSpace(s.Name + " " + s.Sub)
	i, found := slices.BinarySearchFunc(documentation(), name, func(row documented, name string) int {
		return strings.Compare(row.Name, name)
	})
	row := documentation()[i]
	if !found {
		row.Syntax = Syntax{Summary: "see " + name + " HELP"}
	}
	fields := resp.Bulks("summary", row.Summary, "group", row.group).Elems
	if row.Args != "" {
		fields = append(fields, resp.Bulk("arguments"), argumentDocs(parseArguments(row.Args)))
	}
	var subs []resp.Value
	for _, sub := range s.subs() {
		subs = append(subs, resp.Bulk(sub.FullName()), sub.docs())
	}
	if subs != nil {
		fields = append(fields, resp.Bulk("subcommands"), resp.Array(subs...))
	}
	return resp.Array(fields...)
}

func argumentDocs(args []argument) resp.Value {
	docs := make([]resp.Value, len(args))
	for i, arg := range args {
		fields := resp.Bulks("name", strings.ToLower(arg.name), "type", arg.kind).Elems
		if arg.kind == "pure-token" {
			fields = append(fields, resp.Bulk("token"), resp.Bulk(arg.name))
		}
		var flags []resp.Value
		if arg.optional {
			flags = append(flags, resp.Status("optional"))
		}
		if arg.multiple {
			flags = append(flags, resp.Status("multiple"))
		}
		if flags != nil {
			fields = append(fields, resp.Bulk("flags"), resp.Array(flags...))
		}
		if arg.parts != nil {
			fields = append(fields, resp.Bulk("arguments"), argumentDocs(arg.parts))
		}
		docs[i] = resp.Array(fields...)
	}
	return resp.Array(docs...)
}

func keysOf(args []string) resp.Value {
	spec := Find(args)
	switch {
	case spec == nil:
		return resp.Error("ERR Invalid command specified")
	case spec.keys == nil:
		return resp.Error("ERR The command has no key arguments")
	case !spec.accepts(len(args)):
		return resp.Error("ERR Invalid number of arguments specified for command")
	}
	var keys []string
	for _, i := range spec.Keys(args) {
		keys = append(keys, args[i])
	}
	if keys == nil && !strings.HasPrefix(spec.Name, "EVAL") {
		return resp.Error("ERR Invalid arguments specified for command")
	}
	return resp.Bulks(keys...)
}
