package remote

import (
	"context"
	"errors"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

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
	options.Dialer = deferDialErrors(redis.NewDialer(options))
	return options, nil
}

type dialer func(ctx context.Context, network, addr string) (net.Conn, error)

// deferDialErrors hides a failed dial from go-redis until the connection is used. After many
// failures that it knows of, it repeats the last for a while without dialling, and so
// would refuse the first visitors to a Redis that has just come back.
func deferDialErrors(dial dialer) dialer {
	return func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := dial(ctx, network, addr)
		if err != nil {
			unconnected, _ := net.Pipe()
			return failedConn{unconnected, err}, nil //nolint:nilerr // the connection returns it
		}
		return conn, nil
	}
}

// failedConn gives the error of its dial at each use.
type failedConn struct {
	net.Conn
	err error
}

func (c failedConn) Read([]byte) (int, error) { return 0, c.err }

func (c failedConn) Write([]byte) (int, error) { return 0, c.err }
