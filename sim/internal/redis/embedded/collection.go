package embedded

// collection is a list or a sorted set. These are kept here, each behind a
// placeholder in miniredis, which would copy a whole list for each LPUSH and sort
// a whole set for each ZPOPMIN.
type collection interface {
	kind() string // as TYPE gives it
	len() int
	clone() collection
}

// list returns the list at a key. It is nil if there is none or the command is refused.
func (c *call) list(key string) *deque {
	d, _ := c.collection(key, "list").(*deque)
	return d
}

// ranking is list for a sorted set.
func (c *call) ranking(key string) *ranking {
	r, _ := c.collection(key, "zset").(*ranking)
	return r
}

func (c *call) collection(key, kind string) collection {
	if !c.holds(key, kind) || c.refused() {
		return nil
	}
	return c.m.collections[key]
}

// needList makes a list if the key is unused. The command must not have been refused.
func (c *call) needList(key string) *deque {
	if !c.m.Exists(key) {
		c.do("RPUSH", key, "")
		c.m.collections[key] = &deque{}
	}
	return c.list(key)
}

// needRanking is needList for a sorted set.
func (c *call) needRanking(key string) *ranking {
	if !c.m.Exists(key) {
		c.do("ZADD", key, "0", "")
		c.m.collections[key] = newRanking()
	}
	return c.ranking(key)
}

func (c *call) dropIfEmpty(key string) {
	if held := c.m.collections[key]; held != nil && held.len() == 0 {
		delete(c.m.collections, key)
		c.m.redis.Del(key)
	}
}
