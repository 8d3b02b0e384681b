// Package glob matches the patterns of KEYS, SCAN and PSUBSCRIBE.
package glob

// Match reports whether s matches pattern, byte by byte, in time proportional
// at worst to the product of their lengths. No pattern is malformed.
//
// As in Redis, only the empty pattern matches the empty string. KEYS and SCAN
// list an empty key for "*" because they do not treat that one as a pattern.
func Match(pattern, s string) bool {
	if s == "" {
		return pattern == ""
	}
	// Every other element takes one byte, so only the latest star is worth retrying.
	afterStar, retry := -1, 0
	p := 0
	for i := 0; i < len(s); {
		if p < len(pattern) {
			if pattern[p] == '*' {
				p++
				afterStar, retry = p, i
				continue
			}
			if size, ok := element(pattern[p:], s[i]); ok {
				p += size
				i++
				continue
			}
		}
		if afterStar < 0 {
			return false
		}
		retry++
		p, i = afterStar, retry
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// element returns the length of pattern's first element, and whether it takes c.
func element(pattern string, c byte) (size int, ok bool) {
	switch {
	case pattern[0] == '?':
		return 1, true
	case pattern[0] == '[':
		return class(pattern, c)
	case pattern[0] == '\\' && len(pattern) > 1:
		return 2, pattern[1] == c
	default:
		return 1, pattern[0] == c
	}
}

// class is element for a bracketed set, which the end of the pattern also closes.
func class(pattern string, c byte) (size int, ok bool) {
	rest := pattern[1:]
	negated := rest != "" && rest[0] == '^'
	if negated {
		rest = rest[1:]
	}
	found := false
	for rest != "" && rest[0] != ']' {
		switch {
		case len(rest) > 1 && rest[0] == '\\':
			found = found || rest[1] == c
			rest = rest[2:]
		case len(rest) > 2 && rest[1] == '-':
			// Redis on x86 orders the ends of a range as signed bytes.
			a, b := int8(rest[0]), int8(rest[2])
			found = found || min(a, b) <= int8(c) && int8(c) <= max(a, b)
			rest = rest[3:]
		default:
			found = found || rest[0] == c
			rest = rest[1:]
		}
	}
	return min(len(pattern)-len(rest)+1, len(pattern)), found != negated
}
