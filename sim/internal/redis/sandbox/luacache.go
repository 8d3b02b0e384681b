package sandbox

import (
	"crypto/sha1"
	"encoding/hex"
	"slices"
	"strings"
)

// luaCache holds Lua scripts by their SHA1. When it is full the one that was used
// longest ago goes, and clients answer NOSCRIPT by sending it again.
type luaCache struct {
	sources map[string]string
	order   []string // the latest used comes last
	bytes   int
}

func digest(source string) string {
	sum := sha1.Sum([]byte(source))
	return hex.EncodeToString(sum[:])
}

func (c *luaCache) has(sha string) bool {
	_, ok := c.sources[strings.ToLower(sha)]
	return ok
}

func (c *luaCache) use(sha string) (source string, ok bool) {
	sha = strings.ToLower(sha)
	if source, ok = c.sources[sha]; ok {
		i := slices.Index(c.order, sha)
		c.order = append(slices.Delete(c.order, i, i+1), sha)
	}
	return source, ok
}

func (c *luaCache) add(sha, source string) {
	if c.sources == nil {
		c.sources = map[string]string{}
	}
	c.sources[sha], c.order = source, append(c.order, sha)
	c.bytes += len(source)
	for len(c.order) > MaxScripts || c.bytes > MaxScriptBytes {
		oldest := c.order[0]
		c.order = c.order[1:]
		c.bytes -= len(c.sources[oldest])
		delete(c.sources, oldest)
	}
}
