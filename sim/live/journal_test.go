package live

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/internal/engine/play"
	"github.com/acklab/acklab/sim/internal/engine/scenario"
	"github.com/acklab/acklab/sim/internal/redis/backend"
	"github.com/acklab/acklab/sim/internal/redis/embedded"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/internal/redis/sandbox"
	"github.com/acklab/acklab/sim/stage"
)

// faultyServer is embedded Redis, with a hand in each reply.
type faultyServer struct {
	meddle func(args []string, reply resp.Value) (resp.Value, error)
}

type faultyStore struct {
	backend.Store
	server *faultyServer
}

func (*faultyServer) Version() string { return play.EmbeddedVersion }

func (*faultyServer) Name() string { return "faulty Redis" }

func (s *faultyServer) Open(context.Context) (backend.Store, error) {
	return faultyStore{embedded.New(), s}, nil
}

func (s faultyStore) Do(now int64, args []string) (resp.Value, error) {
	reply, err := s.Store.Do(now, args)
	if err != nil || s.server.meddle == nil {
		return reply, err
	}
	return s.server.meddle(args, reply)
}

type replies []resp.Value

func (r *replies) Reply(v resp.Value) { *r = append(*r, v) }
func (*replies) Push(resp.Value)      {}
func (*replies) Hangup()              {}

func openFaulty(t *testing.T) (*Playground, *faultyServer) {
	server := &faultyServer{}
	s, err := open(&Playground{ctx: t.Context(), pace: pace{tick: time.Now()}}, func(recording *sandbox.Recording) (*stage.Unscripted, error) {
		return stage.SetUp(t.Context(), &scenario.Scenario{Epoch: sandbox.DefaultEpoch}, play.Config{Backend: server, Recording: recording})
	})
	if err == nil {
		t.Cleanup(s.Close)
		err = s.Pause(true)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s, server
}

func TestAClientIsToldOnlyWhatARebuildKeeps(t *testing.T) {
	for failAt, failed := 1, true; failed; failAt++ {
		s, server := openFaulty(t)
		var heard replies
		c := &client{sandbox: s, sink: &heard}
		// After this wait the board is due to be read, which comes after the command.
		if err := errors.Join(s.recovered(c.connect), s.Act(map[string]string{"wait": "1s"})); err != nil {
			t.Fatal(err)
		}
		calls := 0
		server.meddle = func(_ []string, reply resp.Value) (resp.Value, error) {
			if calls++; calls == failAt {
				return resp.Nil, sim.ErrUnavailable
			}
			return reply, nil
		}
		c.Do([]string{"XADD", "s", "*", "a", "1"})
		failed, server.meddle = calls >= failAt, nil
		f, err := s.Frame()
		if err != nil || len(f.Board.Streams) != len(heard) || !failed && len(heard) != 1 {
			t.Errorf("with Redis lost at call %d the client heard %v, and there is %+v, %v", failAt, heard, f.Board.Streams, err)
		}
	}
}

func TestASandboxThatComesBackDifferentlySaysSo(t *testing.T) {
	s, server := openFaulty(t)
	if err := s.Act(map[string]string{"do": "INCR n"}); err != nil {
		t.Fatal(err)
	}
	s.Rest()
	server.meddle = func(args []string, reply resp.Value) (resp.Value, error) {
		if args[0] == "INCR" {
			reply.Int++
		}
		return reply, nil
	}
	for range 2 {
		if _, err := s.Frame(); !errors.Is(err, ErrLost) || !strings.Contains(err.Error(), "differently") {
			t.Errorf("got %v", err)
		}
		server.meddle = nil
	}
}
