package embedded

import "github.com/acklab/acklab/sim/internal/redis/resp"

func mset(c *call) resp.Value {
	c.checkArity(len(c.args)%2 == 1)
	return c.pass()
}

func getrange(c *call) resp.Value {
	backwards := c.integer(2) > c.integer(3)
	start, end := c.index(2), c.index(3)
	value := c.do("GET", c.args[1]).Str
	if backwards && start < 0 {
		return resp.Bulk("")
	}
	// Unlike a list's, a string's range keeps the first item when its end is before the start of the value.
	from, to := span(start, max(end, -len(value)), len(value))
	return resp.Bulk(value[from:to])
}

// span turns an inclusive range, in which -1 is the last of n items, into slice bounds.
func span(start, end, n int) (from, to int) {
	if start < 0 {
		start += n
	}
	if end < 0 {
		end += n
	}
	from, to = max(start, 0), min(end+1, n)
	if from >= to {
		return 0, 0
	}
	return from, to
}

func setrange(c *call) resp.Value {
	const longest = 512 << 20
	offset, patch := c.index(2), c.args[3]
	c.check(offset >= 0, "ERR offset is out of range")
	c.holds(c.args[1], "string")
	if patch == "" {
		return c.do("STRLEN", c.args[1])
	}
	c.check(offset+len(patch) <= longest, "ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	return c.pass()
}
