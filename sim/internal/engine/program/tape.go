package program

import (
	"errors"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// Tape holds what processes asked for, in the order in which they were started.
// Runs are deterministic, so playing it back stands in for running their code.
type Tape struct {
	Takes   []Take
	playing int
}

// Take is one process's requests, and how it ended if it did.
type Take struct {
	Requests     []Request
	Fingerprints []uint64 // each that was asked for
	Ended        bool
	Refused      string
	Mistake      *Error
}

// Bytes is about the size of all the requests.
func (t *Tape) Bytes() int {
	total := 0
	for _, take := range t.Takes {
		for _, req := range take.Requests {
			total += 16 + req.Bytes()
		}
	}
	return total
}

// Size is about how much memory the tape takes.
func (t *Tape) Size() int64 {
	const requestBytes, argBytes, writeBytes = 128, 24, 64
	size := int64(0)
	for _, take := range t.Takes {
		for _, req := range take.Requests {
			size += int64(requestBytes + req.Bytes() + argBytes*len(req.Args) + writeBytes*len(req.Writes))
		}
	}
	return size
}

// Recorder is a process whose requests go on a tape.
type Recorder struct {
	Process
	tape *Tape
	take int
}

// Record starts a take.
func (t *Tape) Record(p Process) *Recorder {
	t.Takes = append(t.Takes, Take{})
	return &Recorder{p, t, len(t.Takes) - 1}
}

// Resume is Process.Resume.
func (r *Recorder) Resume(reply resp.Value) (Request, bool) {
	req, ok := r.Process.Resume(reply)
	take := &r.tape.Takes[r.take]
	if ok {
		take.Requests = append(take.Requests, req)
	} else if take.Ended = true; r.Err() != nil && !errors.As(r.Err(), &take.Mistake) {
		take.Refused = r.Err().Error()
	}
	return req, ok
}

// Fingerprint is Process.Fingerprint.
func (r *Recorder) Fingerprint() uint64 {
	take, fingerprint := &r.tape.Takes[r.take], r.Process.Fingerprint()
	take.Fingerprints = append(take.Fingerprints, fingerprint)
	return fingerprint
}

// Playback is a process that repeats a take. The tape's Takes may meanwhile be
// replaced by those of a run that is the same so far.
type Playback struct {
	tape         *Tape
	take, at     int
	fingerprints int // how many have been asked for
}

// Play starts the next take.
func (t *Tape) Play() *Playback {
	t.playing++
	return &Playback{tape: t, take: t.playing - 1}
}

func (p *Playback) current() Take {
	if p.take < len(p.tape.Takes) {
		return p.tape.Takes[p.take]
	}
	return Take{}
}

// Resume is Process.Resume.
func (p *Playback) Resume(resp.Value) (Request, bool) {
	requests := p.current().Requests
	if p.at >= len(requests) {
		return Request{}, false
	}
	p.at++
	return requests[p.at-1], true
}

// Fingerprint is Process.Fingerprint.
func (p *Playback) Fingerprint() uint64 {
	p.fingerprints++
	if recorded := p.current().Fingerprints; p.fingerprints <= len(recorded) {
		return recorded[p.fingerprints-1]
	}
	return uint64(p.fingerprints) // which never repeats
}

// Err is Process.Err.
func (p *Playback) Err() error {
	switch take := p.current(); {
	case !take.Ended:
		return Failure("this run has left the one that was recorded")
	case take.Mistake != nil:
		return take.Mistake
	case take.Refused != "":
		return Failure(take.Refused)
	}
	return nil
}

// Stop is Process.Stop.
func (*Playback) Stop() {}
