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

// parseStringOptions reads the options of SET, or else those of GETEX. An option may be
// repeated, but not mixed with another of its kind.
func parseStringOptions(args []string, forSet bool) (o stringOptions, ok bool) {
	for i := 0; i < len(args); i++ {
		var kind *string  // where the option goes
		var value *string // where the word after it goes
		option, allowed := command.Option(args[i]), forSet
		switch option {
		case "GET":
			o.get = true
		case "NX", "XX":
			kind = &o.existence
		case "IFEQ", "IFNE", "IFDEQ", "IFDNE":
			kind, value = &o.condition, &o.compared
			allowed = forSet && o.existence == "" // Redis accepts NX or XX after a condition, but not before one
		case "KEEPTTL":
			kind = &o.expiry
		case "PERSIST":
			kind, allowed = &o.expiry, !forSet
		case "EX", "PX", "EXAT", "PXAT":
			kind, value, allowed = &o.expiry, &o.amount, true
		default:
			allowed = false
		}
		mixed := kind != nil && *kind != "" && *kind != option
		lacksValue := value != nil && i+1 == len(args)
		if !allowed || mixed || lacksValue {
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

// expiryTime returns the time that the options name, or 0 if they name none.
func (o stringOptions) expiryTime(c *clock, spec *command.Spec) (when int64, refusal resp.Value) {
	if o.expiry == "" || o.expiry == "KEEPTTL" || o.expiry == "PERSIST" {
		return 0, resp.Nil
	}
	amount, ok := command.Int(o.amount)
	if !ok {
		return 0, errInteger
	}
	when, ok = c.absolute(amount, timeFormat{seconds: o.expiry[0] == 'E', relative: !strings.HasSuffix(o.expiry, "AT")})
	if !ok || amount <= 0 {
		return 0, invalidExpiry(spec)
	}
	return when, resp.Nil
}

// existenceHolds applies NX or XX.
func (o stringOptions) existenceHolds(exists bool) bool {
	switch o.existence {
	case "NX":
		return !exists
	case "XX":
		return exists
	}
	return true
}

// conditionHolds applies IFEQ or IFNE.
func (o stringOptions) conditionHolds(exists bool, old string) bool {
	switch o.condition {
	case "IFEQ":
		return exists && old == o.compared
	case "IFNE":
		return !exists || old != o.compared
	}
	return true
}

func set(db *database, r request) resp.Value {
	o, ok := parseStringOptions(r.args[3:], true)
	if !ok {
		return errSyntax
	}
	if strings.HasPrefix(o.condition, "IFD") {
		return noDigests(r.spec, o.condition)
	}
	when, refusal := o.expiryTime(db.clock, r.spec)
	if refusal.IsError() {
		return refusal
	}
	name, value := r.args[1], r.args[2]
	k := db.keys.get(name)
	mayWrite := o.existenceHolds(k != nil)
	var old resp.Value
	if compares := mayWrite && o.condition != ""; compares || o.get {
		old = db.store.call("GET", name)
		if old.IsError() {
			return old
		}
	}
	reply := resp.Nil
	if mayWrite && o.conditionHolds(k != nil, old.Str) {
		if k != nil && o.expiry == "KEEPTTL" {
			when = k.expires
		}
		reply = db.setString(name, value, when)
	}
	if o.get {
		return old
	}
	return reply
}

func setex(db *database, r request) resp.Value {
	o := stringOptions{expiry: "EX", amount: r.args[2]}
	if r.spec.Name == "PSETEX" {
		o.expiry = "PX"
	}
	when, refusal := o.expiryTime(db.clock, r.spec)
	if refusal.IsError() {
		return refusal
	}
	return db.setString(r.args[1], r.args[3], when)
}

func getex(db *database, r request) resp.Value {
	o, ok := parseStringOptions(r.args[2:], false)
	if !ok {
		return errSyntax
	}
	name := r.args[1]
	value := db.store.call("GET", name)
	if value.Kind != resp.KindBulk {
		return value
	}
	when, refusal := o.expiryTime(db.clock, r.spec)
	switch k := db.keys.get(name); {
	case refusal.IsError():
		return refusal
	case o.expiry == "PERSIST":
		db.removeExpiry(name)
	case when != 0 && k != nil:
		db.expireAt(k, when)
	}
	return value
}

func noDigests(spec *command.Spec, condition string) resp.Value {
	return command.Unavailable(spec.Name+" "+condition, "a sandbox has no digests; use IFEQ or IFNE")
}

func delex(db *database, r request) resp.Value {
	spec, args, name := r.spec, r.args, r.args[1]
	switch {
	case len(args) != 2 && len(args) != 4:
		return spec.ArityError()
	case len(args) == 2 || !db.keys.has(name):
		return db.write("DEL", name)
	case db.keys.kind(name) != "string":
		return resp.Error("ERR Key should be of string type if conditions are specified")
	}
	switch o := (stringOptions{condition: command.Option(args[2]), compared: args[3]}); o.condition {
	case "IFEQ", "IFNE":
		if !o.conditionHolds(true, db.store.call("GET", name).Str) {
			return resp.Int(0)
		}
		return db.write("DEL", name)
	case "IFDEQ", "IFDNE":
		return noDigests(spec, o.condition)
	default:
		return resp.Error("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE")
	}
}
