package command

// A locator says where a command's keys are.
type locator struct {
	// find returns their positions. The result may be shared.
	find func(args []string) []int
	// The range that COMMAND reports, in which -1 is the last argument, and
	// whether there are more keys than it shows.
	first, last, step int
	movable           bool
}

// at finds keys at neighbouring positions.
func at(positions ...int) *locator {
	find := func([]string) []int { return positions }
	return &locator{find: find, first: positions[0], last: positions[len(positions)-1], step: 1}
}

// every finds a key in each step'th argument, leaving out the last few.
func every(step, except int) *locator {
	return &locator{first: 1, last: -1 - except, step: step, find: func(args []string) []int {
		var positions []int
		for i := 1; i < len(args)-except; i += step {
			positions = append(positions, i)
		}
		return positions
	}}
}

// counted finds the keys that follow their count, after any at fixed positions.
func counted(countAt int, fixed ...int) *locator {
	l := &locator{}
	if len(fixed) > 0 {
		l = at(fixed...)
	}
	l.movable = true
	l.find = func(args []string) []int {
		n, _ := Int(args[countAt])
		positions := append([]int(nil), fixed...)
		for i := countAt + 1; i < len(args) && int64(i-countAt) <= n; i++ {
			positions = append(positions, i)
		}
		return positions
	}
	return l
}

var streamKeys = &locator{movable: true, find: func(args []string) []int {
	read := ParseRead(args)
	positions := make([]int, read.Streams)
	for i := range positions {
		positions[i] = read.Keys + i
	}
	return positions
}}

// Read says where the parts of an XREAD or XREADGROUP are. Each position is that
// of an option's value, or 0 without the option. No value has been checked.
type Read struct {
	Group   int // the consumer follows it
	Count   int
	Block   int
	Claim   int
	NoAck   bool
	Keys    int // the first key
	Streams int // the number of keys, and of the IDs that follow them
}

// ParseRead takes an XREAD or XREADGROUP apart. It steps over unknown options,
// so that the keys are found even if a newer server accepts one.
func ParseRead(args []string) Read {
	var r Read
	for i := 1; i+1 < len(args); i++ {
		switch Option(args[i]) {
		case "COUNT":
			i++
			r.Count = i
		case "BLOCK":
			i++
			r.Block = i
		case "CLAIM":
			i++
			r.Claim = i
		case "NOACK":
			r.NoAck = true
		case "GROUP":
			if i+2 < len(args) {
				r.Group = i + 1
				i += 2
			}
		case "STREAMS":
			r.Keys = i + 1
			r.Streams = (len(args) - r.Keys) / 2
			return r
		}
	}
	return r
}
