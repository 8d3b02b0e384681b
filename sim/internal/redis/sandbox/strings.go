package sandbox

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// stringOptions are those of SET and GETEX.
type stringOptions struct {
	get       bool
	existence string // NX, XX or ""
	condition string // IFEQ, IFNE, IFDEQ, IFDNE or ""
	compared  string
	expiry    string // EX, PX, EXAT, PXAT, KEEPTTL, PERSIST or ""
	amount    string
}

// parseStringOptions lets an option be repeated, but not mixed with another of its kind.
// Redis accepts NX or XX after a condition, but not before one.
func parseStringOptions(args []string, set bool) (o stringOptions, ok bool) {
	for i := 0; i < len(args); i++ {
		var kind, value *string
		option, allowed := command.Option(args[i]), set
		switch option {
		case "GET":
			o.get = true
		case "NX", "XX":
			kind = &o.existence
		case "IFEQ", "IFNE", "IFDEQ", "IFDNE":
			kind, value, allowed = &o.condition, &o.compared, set && o.existence == ""
		case "KEEPTTL":
			kind = &o.expiry
		case "PERSIST":
			kind, allowed = &o.expiry, !set
		case "EX", "PX", "EXAT", "PXAT":
			kind, value, allowed = &o.expiry, &o.amount, true
		default:
			allowed = false
		}
		if !allowed || kind != nil && *kind != "" && *kind != option || value != nil && i+1 == len(args) {
			return o, false
		}
		if kind != nil {
			*kind = option
		}
		if value != nil {
			i++
			*value = args[i]
		}
	}
	return o, true
}

// deadline returns the time that the options name, or 0 if they name none.
func (s *Sandbox) deadline(spec *command.Spec, o stringOptions) (when int64, refusal resp.Value) {
	if o.expiry == "" || o.expiry == "KEEPTTL" || o.expiry == "PERSIST" {
		return 0, resp.Nil
	}
	amount, ok := command.Int(o.amount)
	if !ok {
		return 0, errInteger
	}
	when, ok = s.absolute(amount, o.expiry[0] == 'E', !strings.HasSuffix(o.expiry, "AT"))
	if !ok || amount <= 0 {
		return 0, invalidExpiry(spec)
	}
	return when, resp.Nil
}

func (s *Sandbox) set(spec *command.Spec, name, value string, options []string) resp.Value {
	o, ok := parseStringOptions(options, true)
	if !ok {
		return errSyntax
	}
	if strings.HasPrefix(o.condition, "IFD") {
		return noDigests(spec, o.condition)
	}
	when, refusal := s.deadline(spec, o)
	if refusal.IsError() {
		return refusal
	}
	var old resp.Value
	k := s.keys[name]
	barred := o.existence == "NX" && k != nil || o.existence == "XX" && k == nil
	if o.get || o.condition != "" && !barred {
		if old = s.call("GET", name); old.IsError() {
			return old
		}
	}
	reply := resp.Nil
	if !barred && o.permits(k != nil, old.Str) {
		if k != nil && o.expiry == "KEEPTTL" {
			when = k.expires
		}
		reply = s.put(name, value, when)
	}
	if o.get {
		return old
	}
	return reply
}

// put stores a string until a time, or for good if that is 0.
func (s *Sandbox) put(name, value string, until int64) resp.Value {
	if until != 0 && until <= s.now {
		s.write("DEL", name)
		return resp.OK
	}
	reply := s.write("SET", name, value)
	if k := s.keys[name]; k != nil {
		s.setExpiry(k, until)
	}
	return reply
}

func (o stringOptions) permits(exists bool, old string) bool {
	switch o.condition {
	case "IFEQ":
		return exists && old == o.compared
	case "IFNE":
		return !exists || old != o.compared
	}
	return true
}

func (s *Sandbox) getex(spec *command.Spec, name string, options []string) resp.Value {
	o, ok := parseStringOptions(options, false)
	if !ok {
		return errSyntax
	}
	value := s.call("GET", name)
	if value.Kind != resp.KindBulk {
		return value
	}
	when, refusal := s.deadline(spec, o)
	switch k := s.keys[name]; {
	case refusal.IsError():
		return refusal
	case o.expiry == "PERSIST":
		s.persist(name)
	case when != 0 && k != nil:
		s.expireAt(k, when)
	}
	return value
}

func noDigests(spec *command.Spec, condition string) resp.Value {
	return command.Unavailable(spec.Name+" "+condition, "a sandbox has no digests; use IFEQ or IFNE")
}

func (s *Sandbox) delex(spec *command.Spec, args []string) resp.Value {
	name := args[1]
	switch {
	case len(args) != 2 && len(args) != 4:
		return spec.ArityError()
	case len(args) == 2 || s.keys[name] == nil:
		return s.write("DEL", name)
	case s.kind(name) != "string":
		return resp.Error("ERR Key should be of string type if conditions are specified")
	}
	switch o := (stringOptions{condition: command.Option(args[2]), compared: args[3]}); o.condition {
	case "IFEQ", "IFNE":
		if !o.permits(true, s.call("GET", name).Str) {
			return resp.Int(0)
		}
		return s.write("DEL", name)
	case "IFDEQ", "IFDNE":
		return noDigests(spec, o.condition)
	default:
		return resp.Error("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE")
	}
}
