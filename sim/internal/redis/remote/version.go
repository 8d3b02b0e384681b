package remote

import (
	"context"
	"fmt"
	"strings"
)

// version says which server is at the other end.
type version struct {
	name         string // the product and its own version
	redis        string // redis_version
	major, minor int    // of redis
}

func (v version) atLeast(major, minor int) bool {
	return v.major > major || v.major == major && v.minor >= minor
}

func (v version) hasIdempotentAdd() bool { return v.atLeast(8, 6) }

// claimsDeleted reports whether a claim takes a deleted entry, and returns nil for it.
// From 7.0 on it drops the entry from the pending list.
func (v version) claimsDeleted() bool { return !v.atLeast(7, 0) }

// identify asks a server for its version, and refuses one that will not do.
func identify(ctx context.Context, c *client) (version, error) {
	replies, err := c.send(ctx, []string{"INFO", "server"})
	if err != nil {
		return version{}, err
	}
	if replies[0].IsError() {
		return version{}, c.refusal(replies[0].Str)
	}
	return parseInfo(c.addr, replies[0].Str)
}

// parseInfo reads the reply to INFO from the server at addr.
func parseInfo(addr, info string) (version, error) {
	fields := map[string]string{}
	for line := range strings.Lines(info) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		fields[name] = value
	}
	v := version{name: "Redis " + fields["redis_version"], redis: fields["redis_version"]}
	if valkey := fields["valkey_version"]; valkey != "" {
		v.name = "Valkey " + valkey
	}
	if _, err := fmt.Sscanf(v.redis, "%d.%d", &v.major, &v.minor); err != nil {
		return v, fmt.Errorf("the server at %s does not say which version of Redis it is", addr)
	}
	if !v.atLeast(6, 2) {
		return v, fmt.Errorf("the server at %s is %s, and acklab needs 6.2 or later", addr, v.name)
	}
	for _, mode := range []string{fields["redis_mode"], fields["server_mode"]} {
		if mode == "cluster" || mode == "sentinel" {
			return v, fmt.Errorf("%s at %s runs in %s mode, and acklab needs a standalone server", v.name, addr, mode)
		}
	}
	return v, nil
}
