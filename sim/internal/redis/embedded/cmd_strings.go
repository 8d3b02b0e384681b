package embedded

import "github.com/acklab/acklab/sim/internal/redis/resp"

func mset(ks *keyspace, r *request) resp.Value {
	r.checkArity(len(r.args)%2 == 1)
	return ks.do(r, r.args...)
}

func getrange(ks *keyspace, r *request) resp.Value {
	backwards := r.integer(2) > r.integer(3)
	start, end := r.index(2), r.index(3)
	value := ks.do(r, "GET", r.args[1]).Str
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

func setrange(ks *keyspace, r *request) resp.Value {
	const longest = 512 << 20
	offset, patch := r.index(2), r.args[3]
	r.check(offset >= 0, "ERR offset is out of range")
	ks.holds(r, r.args[1], "string")
	if patch == "" {
		return ks.do(r, "STRLEN", r.args[1])
	}
	r.check(offset+len(patch) <= longest, "ERR string exceeds maximum allowed size (proto-max-bulk-len)")
	return ks.do(r, r.args...)
}
