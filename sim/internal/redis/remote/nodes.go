package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// readRetries is how often a Node sends a command again when its connection fails.
const readRetries = 2

// Node is one server of someone's own Redis, which is read as it is, with no sandbox.
type Node struct {
	Addr             string
	Name             string // the product and its version
	Replica, Cluster bool
	// Send runs commands in one round trip. It may send them twice, so they must only read.
	Send func(ctx context.Context, commands ...[]string) ([]resp.Value, error)

	version version
}

// AtLeast reports whether the server has what that version of Redis has.
func (n Node) AtLeast(major, minor int) bool { return n.version.atLeast(major, minor) }

// DialNodes connects to the servers that hold the keys of the Redis at a URL: the server itself,
// each primary of its cluster, or the primary that a Sentinel knows as the URL's master_name.
func DialNodes(ctx context.Context, raw string) ([]Node, io.Closer, error) {
	first, err := firstClient(raw)
	if err != nil {
		return nil, nil, err
	}
	node, err := greet(ctx, first)
	if err != nil {
		return nil, nil, errors.Join(err, first.close())
	}
	if !node.Cluster {
		return []Node{node}, first.pool, nil
	}
	defer first.close()
	return dialCluster(ctx, raw, first)
}

// firstClient returns a client of the URL's server, or of the primary behind it if that is a Sentinel.
func firstClient(raw string) (*client, error) {
	u, err := url.Parse(raw)
	if err != nil {
		return nil, errBadURL
	}
	if query := u.Query(); !query.Has("master_name") {
		if query.Has("addr") { // more nodes of a cluster, which only its own client takes
			query.Del("addr")
			u.RawQuery = query.Encode()
			raw = u.String()
		}
		options, err := parseURL(raw)
		if err != nil {
			return nil, err
		}
		options.MaxRetries = readRetries
		return newClient(options), nil
	}
	options, err := redis.ParseFailoverURL(raw)
	if err != nil || u.Opaque != "" || u.Fragment != "" {
		return nil, errBadURL
	}
	options.Protocol, options.DisableIdentity, options.ContextTimeoutEnabled = 2, true, true
	options.MaxRetries, options.DialerRetries = readRetries, 1
	logging.Disable()
	return &client{pool: redis.NewFailoverClient(options), addr: options.MasterName + " via " + u.Host}, nil
}

// dialCluster asks the cluster that seed belongs to for its primaries.
func dialCluster(ctx context.Context, raw string, seed *client) ([]Node, io.Closer, error) {
	options, err := redis.ParseClusterURL(raw)
	if err != nil {
		return nil, nil, errBadURL
	}
	options.Protocol, options.DisableIdentity, options.ContextTimeoutEnabled = 2, true, true
	options.MaxRetries, options.DialerRetries = readRetries, 1
	cluster := redis.NewClusterClient(options)
	var mu sync.Mutex
	var primaries []*client
	err = cluster.ForEachMaster(ctx, func(_ context.Context, primary *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		primaries = append(primaries, &client{pool: primary, addr: primary.Options().Addr})
		return nil
	})
	if err != nil {
		return nil, nil, errors.Join(seed.unreadable(err), cluster.Close())
	}
	if primaries == nil {
		return nil, nil, errors.Join(seed.outage("no node of its cluster has a slot"), cluster.Close())
	}
	slices.SortFunc(primaries, func(a, b *client) int { return cmp.Compare(a.addr, b.addr) })
	nodes := make([]Node, len(primaries))
	for i, primary := range primaries {
		if nodes[i], err = greet(ctx, primary); err != nil {
			return nil, nil, errors.Join(err, cluster.Close())
		}
	}
	return nodes, cluster, nil
}

// greet asks a server what it is. It uses HELLO, which every user may send, as not every user may send INFO.
func greet(ctx context.Context, c *client) (Node, error) {
	hello := redis.NewMapStringInterfaceCmd(ctx, "HELLO", "2")
	if err := c.pool.Process(ctx, hello); err != nil {
		return Node{}, c.unreadable(err)
	}
	field := func(name string) string { return fmt.Sprint(hello.Val()[name]) }
	n := Node{Addr: c.addr, Name: "Redis " + field("version"), Replica: field("role") == "replica", Cluster: field("mode") == "cluster", Send: c.send}
	if field("server") == "valkey" {
		n.Name = "Valkey " + field("version")
	}
	if _, err := fmt.Sscanf(field("version"), "%d.%d", &n.version.major, &n.version.minor); err != nil || !n.AtLeast(6, 2) {
		return Node{}, fmt.Errorf("the server at %s is %s, and acklab needs 6.2 or later", c.addr, n.Name)
	}
	if field("mode") == "sentinel" {
		return Node{}, fmt.Errorf("the server at %s is a Sentinel: name its primary, as in redis://%[1]s?master_name=mymaster", c.addr)
	}
	return n, nil
}

// unreadable is unavailable for a user who needs no sandbox, and so none of its rights.
func (c *client) unreadable(err error) error {
	switch text := err.Error(); {
	case strings.HasPrefix(text, "NOPERM"):
		return fmt.Errorf("the Redis at %s answered %s", c.addr, text)
	case strings.Contains(text, "unknown command") && strings.Contains(text, "HELLO"):
		return fmt.Errorf("the server at %s does not know HELLO, and acklab needs Redis 6.2 or later", c.addr)
	case strings.Contains(text, "sentinels"):
		return c.outage("no Sentinel gave its address; check master_name, and the Sentinel's own address and password")
	}
	return c.unavailable(err)
}
