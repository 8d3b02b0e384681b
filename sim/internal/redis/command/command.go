// Package command is the table of what a sandbox allows: each command's arity,
// where its keys are, and what it may do to them.
package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Flags say what a command may do.
type Flags uint16

// A command with none of these only reads data.
const (
	// Write may change data.
	Write Flags = 1 << iota
	// Grows may store its arguments, or a copy of its other keys.
	Grows
	// Removes may delete a key, or replace it with one of another type.
	Removes
	// Overwrites replaces its target, whose time to live goes with it.
	Overwrites
	// FirstKey changes its first key and only reads the others.
	FirstKey
	// Counts replies with a number that is positive if anything changed.
	Counts
	// Blocks may wait for data.
	Blocks
	// Control is about the connection or the server, and not about data.
	Control
	// Handshake is what clients send to set up a connection or keep it alive.
	Handshake
	// NoScript may not be called by a script.
	NoScript
)

// Spec describes a command, or one subcommand of it.
type Spec struct {
	Name  string // in upper case
	Sub   string // the subcommand in upper case, or ""
	arity int    // the count of words, name included; -n means at least n
	flags Flags
	keys  *locator
}

// Is reports whether the command has any of the flags.
func (s *Spec) Is(flags Flags) bool { return s.flags&flags != 0 }

// NeedsMemory reports whether a Redis whose memory is full refuses the command.
func (s *Spec) NeedsMemory() bool {
	switch s.Name {
	case "LMOVE", "BLMOVE", "RPOPLPUSH", "BRPOPLPUSH", "XSETID", "SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE":
		return true
	}
	return s.Is(Grows)
}

// FullName returns the name that Redis uses in errors, such as "xgroup|create".
func (s *Spec) FullName() string {
	if s.Sub == "" {
		return strings.ToLower(s.Name)
	}
	return strings.ToLower(s.Name + "|" + s.Sub)
}

// ArityError returns the reply to a wrong number of arguments.
func (s *Spec) ArityError() resp.Value {
	return resp.Errorf("ERR wrong number of arguments for '%s' command", s.FullName())
}

// Keys returns the positions of the keys in args, which Lookup has accepted.
// Keys are missing from it only when Redis rejects the command before using them.
func (s *Spec) Keys(args []string) []int {
	if s.keys == nil {
		return nil
	}
	return s.keys.find(args)
}

func (s *Spec) accepts(words int) bool {
	return words == s.arity || s.arity < 0 && words >= -s.arity
}

// Lookup finds the command in args, in any letter case, and checks its arity.
// If it cannot be run, the Spec is nil and the reply says why.
func Lookup(args []string) (*Spec, resp.Value) {
	if len(args) == 0 {
		return nil, resp.Error("ERR empty command")
	}
	name := Upper(args[0])
	spec := commands[name]
	if spec == nil {
		if reason, ok := refused[name]; ok {
			return nil, Unavailable(name, reason)
		}
		return nil, unknown(args)
	}
	if subs := subcommands[name]; subs != nil && len(args) > 1 {
		sub := Upper(args[1])
		spec = subs[sub]
		if spec == nil {
			if reason, ok := refused[name+"|"+sub]; ok {
				return nil, Unavailable(name+" "+sub, reason)
			}
			return nil, resp.Errorf("ERR unknown subcommand '%s'. Try %s HELP.", excerpt(args[1], quoted), name)
		}
	}
	if !spec.accepts(len(args)) {
		return nil, spec.ArityError()
	}
	return spec, resp.Nil
}

// Find returns the offered command that args start with, whatever their number, or nil.
func Find(args []string) *Spec {
	if len(args) == 0 {
		return nil
	}
	name := Upper(args[0])
	if subs := subcommands[name]; subs != nil && len(args) > 1 {
		return subs[Upper(args[1])]
	}
	return commands[name]
}

// Unavailable returns the reply to something that Redis has and acklab does not.
func Unavailable(what, reason string) resp.Value {
	return resp.Errorf("ERR %s is not available in acklab: %s", what, reason)
}

// Known reports whether the sandbox offers a command, named in any letter case.
func Known(name string) bool { return commands[Upper(name)] != nil }

// Names returns the offered commands, in upper case and sorted.
func Names() []string { return slices.Sorted(maps.Keys(commands)) }

// quoted is how many bytes of a bad command Redis repeats in its error.
const quoted = 128

func unknown(args []string) resp.Value {
	text := "ERR unknown command '" + excerpt(args[0], quoted) + "'"
	if len(args) == 1 {
		return resp.Error(text)
	}
	var rest strings.Builder
	for _, arg := range args[1:] {
		if rest.Len() >= quoted {
			break
		}
		rest.WriteString("'" + excerpt(arg, quoted-rest.Len()) + "' ")
	}
	return resp.Error(text + ", with args beginning with: " + rest.String())
}
