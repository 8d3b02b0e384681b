package embedded

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// incr is also DECR, INCRBY and DECRBY.
func incr(c *call) resp.Value {
	by := int64(1)
	if len(c.args) > 2 {
		by = c.integer(2)
	}
	if strings.HasPrefix(c.name, "DECR") {
		c.check(by != math.MinInt64, "ERR decrement would overflow")
		by = -by
	}
	sum := c.add(c.do("GET", c.args[1]), by, errNotInteger)
	c.do("SET", c.args[1], strconv.FormatInt(sum, 10))
	return resp.Int(sum)
}

func hincrby(c *call) resp.Value {
	by := c.integer(3)
	sum := c.add(c.do("HGET", c.args[1], c.args[2]), by, "ERR hash value is not an integer")
	c.do("HSET", c.args[1], c.args[2], strconv.FormatInt(sum, 10))
	return resp.Int(sum)
}

func (c *call) add(stored resp.Value, by int64, notInteger string) int64 {
	n, ok := command.Int(stored.Str)
	c.check(ok || stored.IsNil(), notInteger)
	c.check((n+by < n) == (by < 0), "ERR increment or decrement would overflow")
	return n + by
}

func incrbyfloat(c *call) resp.Value {
	stored := c.do("GET", c.args[1])
	by, ok := parseExtended(c.args[2])
	c.check(ok, errNotFloat)
	sum := c.addFloat(stored, by, errNotFloat)
	c.do("SET", c.args[1], sum)
	return resp.Bulk(sum)
}

func hincrbyfloat(c *call) resp.Value {
	by, ok := parseExtended(c.args[3])
	c.check(ok, errNotFloat)
	c.check(!ok || !by.IsInf(), "ERR value is NaN or Infinity")
	sum := c.addFloat(c.do("HGET", c.args[1], c.args[2]), by, "ERR hash value is not a float")
	c.do("HSET", c.args[1], c.args[2], sum)
	return resp.Bulk(sum)
}

func (c *call) addFloat(stored resp.Value, by *big.Float, notFloat string) string {
	const errNotFinite = "ERR increment would produce NaN or Infinity"
	if stored.IsNil() {
		stored.Str = "0"
	}
	n, ok := parseExtended(stored.Str)
	if c.check(ok, notFloat); c.refused() {
		return ""
	}
	if c.check(!n.IsInf() && !by.IsInf(), errNotFinite); c.refused() {
		return ""
	}
	c.check(n.Add(n, by).MantExp(nil) <= extendedMaxExp, errNotFinite)
	text := strings.TrimSuffix(strings.TrimRight(n.Text('f', 17), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}
