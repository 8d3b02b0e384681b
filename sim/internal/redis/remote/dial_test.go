package remote

import (
	"errors"
	"io"
	"net"
	"path/filepath"
	"testing"

	"github.com/acklab/acklab/sim/testenv"
)

func TestAServerThatIsBackIsDialledAtOnceAfterManyFailures(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	options, err := parseURL("redis://localhost?pool_size=1")
	if err != nil {
		t.Fatal(err)
	}
	options.Network, options.Addr = "unix", path
	s := &Server{client: newClient(options)}
	defer s.client.close()
	for range 20 {
		if err := s.Ping(t.Context()); !errors.Is(err, ErrUnavailable) {
			t.Fatalf("with no server: %v", err)
		}
	}
	l, err := net.Listen("unix", path)
	if err != nil {
		testenv.Missing(t, "needs Unix sockets: "+err.Error())
	}
	defer l.Close()
	go func() {
		conn, err := l.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		for _, reply := range []string{"-ERR unknown command 'hello'\r\n", "+PONG\r\n"} {
			_, _ = conn.Read(make([]byte, 1024))
			_, _ = io.WriteString(conn, reply)
		}
	}()
	if err := s.Ping(t.Context()); err != nil {
		t.Error(err)
	}
}
