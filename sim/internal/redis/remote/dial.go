package remote

import (
	"context"
	"net"
)

type dialer func(ctx context.Context, network, addr string) (net.Conn, error)

// everyTime hides a failed dial from go-redis until the connection is used. After many
// failures that it knows of, it repeats the last for a while without dialling, and so
// would refuse the first visitors to a Redis that has just come back.
func everyTime(dial dialer) dialer {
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
