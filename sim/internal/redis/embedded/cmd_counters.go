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
func incr(ks *keyspace, r *request) resp.Value {
	by := int64(1)
	if len(r.args) > 2 {
		by = r.integer(2)
	}
	if strings.HasPrefix(r.name, "DECR") {
		r.check(by != math.MinInt64, "ERR decrement would overflow")
		by = -by
	}
	sum := addInteger(r, ks.do(r, "GET", r.args[1]), by, errNotInteger)
	ks.do(r, "SET", r.args[1], strconv.FormatInt(sum, 10))
	return resp.Int(sum)
}

func hincrby(ks *keyspace, r *request) resp.Value {
	by := r.integer(3)
	sum := addInteger(r, ks.do(r, "HGET", r.args[1], r.args[2]), by, "ERR hash value is not an integer")
	ks.do(r, "HSET", r.args[1], r.args[2], strconv.FormatInt(sum, 10))
	return resp.Int(sum)
}

func addInteger(r *request, stored resp.Value, by int64, notInteger string) int64 {
	n, ok := command.Int(stored.Str)
	r.check(ok || stored.IsNil(), notInteger)
	r.check((n+by < n) == (by < 0), "ERR increment or decrement would overflow")
	return n + by
}

func incrbyfloat(ks *keyspace, r *request) resp.Value {
	stored := ks.do(r, "GET", r.args[1])
	by, ok := parseExtended(r.args[2])
	r.check(ok, errNotFloat)
	sum := addFloat(r, stored, by, errNotFloat)
	ks.do(r, "SET", r.args[1], sum)
	return resp.Bulk(sum)
}

func hincrbyfloat(ks *keyspace, r *request) resp.Value {
	by, ok := parseExtended(r.args[3])
	r.check(ok, errNotFloat)
	r.check(!ok || !by.IsInf(), "ERR value is NaN or Infinity")
	sum := addFloat(r, ks.do(r, "HGET", r.args[1], r.args[2]), by, "ERR hash value is not a float")
	ks.do(r, "HSET", r.args[1], r.args[2], sum)
	return resp.Bulk(sum)
}

func addFloat(r *request, stored resp.Value, by *big.Float, notFloat string) string {
	const errNotFinite = "ERR increment would produce NaN or Infinity"
	if stored.IsNil() {
		stored.Str = "0"
	}
	n, ok := parseExtended(stored.Str)
	r.check(ok, notFloat)
	if r.refused() {
		return ""
	}
	r.check(!n.IsInf() && !by.IsInf(), errNotFinite)
	if r.refused() {
		return ""
	}
	r.check(n.Add(n, by).MantExp(nil) <= extendedMaxExp, errNotFinite)
	text := strings.TrimSuffix(strings.TrimRight(n.Text('f', 17), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}
