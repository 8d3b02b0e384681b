package web

import (
	"time"

	"github.com/acklab/acklab/web/internal/lab"
)

// tend sweeps and reloads until the server is told to stop.
func (s *server) tend() {
	for sweeps, reloads := time.Tick(time.Minute), s.Reloads; s.ctx.Err() == nil; {
		select {
		case <-sweeps:
			s.gate.Sweep()
			s.lab.Sweep(lab.MaxIdle)
		case next, open := <-reloads:
			if !open {
				reloads = nil
			} else if len(next.Scenarios) > 0 {
				s.publish(next)
			}
		case <-s.ctx.Done():
		}
	}
}
