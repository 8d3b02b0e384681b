// Package remote is the backend on a real Redis, which may be someone's shared
// server. Each store keeps to keys and channels with a prefix of its own, and
// makes the server answer as if it ran on the virtual clock.
package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Server is a connection pool to one Redis. It is safe for concurrent use.
type Server struct {
	client  *redis.Client
	addr    string
	name    string
	version string
	major   int
	minor   int
	lease   time.Duration

	stopUpkeep context.CancelFunc
	upkeep     sync.WaitGroup

	mu     sync.Mutex
	stores map[*store]bool // nil once closed
}

// Dial connects to the server at a redis://, rediss:// or unix:// URL, and
// removes what stores with an expired lease have left there. Its errors never
// show the password.
//
// It turns off go-redis's log for the whole process: every failure is returned.
func Dial(ctx context.Context, url string) (*Server, error) { return dial(ctx, url, leaseTime) }

func dial(ctx context.Context, url string, lease time.Duration) (*Server, error) {
	options, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	logging.Disable()
	s := &Server{client: redis.NewClient(options), addr: options.Addr, lease: lease, stores: map[*store]bool{}}
	if err := s.identify(ctx); err != nil {
		s.client.Close()
		return nil, err
	}
	s.sweep(ctx)
	ctx, s.stopUpkeep = context.WithCancel(context.WithoutCancel(ctx))
	s.upkeep.Go(func() { s.keepLeases(ctx) })
	return s, nil
}

// errBadURL does not quote the URL or the parser: either could show a password.
var errBadURL = errors.New("the Redis URL is not valid: write redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], " +
	"or rediss:// for TLS, and percent-encode any of / ? # % in the password")

func parseURL(raw string) (*redis.Options, error) {
	u, err := url.Parse(raw)
	if err != nil || u.Opaque != "" || u.Scheme != "unix" && strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return nil, errBadURL
	}
	options, err := redis.ParseURL(raw)
	if err != nil {
		return nil, errBadURL
	}
	options.Protocol = 2
	options.MaxRetries = -1 // a command that was sent twice may have run twice
	options.DialerRetries = 1
	options.ContextTimeoutEnabled = true
	options.DisableIdentity = true
	options.PipelinePoolSize = -1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	if options.DialTimeout == 0 {
		options.DialTimeout = 3 * time.Second
	}
	if options.ConnMaxIdleTime == 0 {
		options.ConnMaxIdleTime = 2 * leaseTime / renewals // before a server or a firewall drops it
	}
	if options.PoolSize == 0 {
		options.PoolSize = 128
	}
	options.Dialer = everyTime(redis.NewDialer(options))
	return options, nil
}

func (s *Server) identify(ctx context.Context) error {
	replies, err := s.send(ctx, []string{"INFO", "server"})
	if err == nil && replies[0].IsError() {
		err = s.refusal(replies[0].Str)
	}
	if err != nil {
		return err
	}
	return s.describe(replies[0].Str)
}

// describe takes in the reply to INFO, and refuses a server that will not do.
func (s *Server) describe(info string) error {
	fields := map[string]string{}
	for line := range strings.Lines(info) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		fields[name] = value
	}
	s.version = fields["redis_version"]
	s.name = "Redis " + s.version
	if version := fields["valkey_version"]; version != "" {
		s.name = "Valkey " + version
	}
	if _, err := fmt.Sscanf(s.version, "%d.%d", &s.major, &s.minor); err != nil {
		return fmt.Errorf("the server at %s does not say which version of Redis it is", s.addr)
	}
	if s.major < 6 || s.major == 6 && s.minor < 2 {
		return fmt.Errorf("the server at %s is %s, and acklab needs 6.2 or later", s.addr, s.name)
	}
	for _, mode := range []string{fields["redis_mode"], fields["server_mode"]} {
		if mode == "cluster" || mode == "sentinel" {
			return fmt.Errorf("%s at %s runs in %s mode, and acklab needs a standalone server", s.name, s.addr, mode)
		}
	}
	return nil
}

// Name returns the product and its version, such as "Redis 8.8.0" or "Valkey 9.1.0".
func (s *Server) Name() string { return s.name }

// Version returns redis_version, which on Valkey is the Redis that it is compatible with.
func (s *Server) Version() string { return s.version }

// Ping returns nil if the server answers.
func (s *Server) Ping(ctx context.Context) error {
	_, err := s.sendAll(ctx, []string{"PING"})
	return err
}

// Open returns a new, empty store. The context covers only the opening.
func (s *Server) Open(ctx context.Context) (backend.Store, error) {
	st := newStore(s)
	if err := s.register(ctx, st.id); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stores == nil {
		return nil, s.unavailable(redis.ErrClosed)
	}
	s.stores[st] = true
	return st, nil
}

// Close closes the stores that are still open, and then the connections.
func (s *Server) Close() error {
	s.mu.Lock()
	stores := s.stores
	s.stores = nil
	s.mu.Unlock()
	if stores == nil {
		return nil
	}
	s.stopUpkeep()
	s.upkeep.Wait()
	var err error
	for st := range stores {
		if closeErr := st.Close(); closeErr != nil && err == nil {
			// The rest then fail at once, instead of each waiting for a server that is gone.
			err = errors.Join(closeErr, s.client.Close())
		}
	}
	if err != nil {
		return err
	}
	return s.client.Close()
}

func (s *Server) openStores() []*store {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.stores))
}

func (s *Server) release(st *store) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.stores, st)
}

// sendAll is send for housekeeping, where an error reply is a failure and
// repeating a command does no harm. go-redis cannot tell that an idle TLS
// connection has died, so after an outage this works through those in the pool.
func (s *Server) sendAll(ctx context.Context, commands ...[]string) ([]resp.Value, error) {
	idle := s.client.PoolStats().IdleConns
	replies, err := s.send(ctx, commands...)
	for ; idle > 0 && errors.Is(err, errLost); idle-- {
		replies, err = s.send(ctx, commands...)
	}
	if i := slices.IndexFunc(replies, resp.Value.IsError); i >= 0 {
		return nil, s.refusal(replies[i].Str)
	}
	return replies, err
}
