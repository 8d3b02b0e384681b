package world

import (
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/fate"
	"github.com/acklab/acklab/sim/internal/engine/program"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// useDatabase carries out a call of the database outside Redis.
func (r *runner) useDatabase() {
	a, w, request := r.actor, r.actor.world, r.request
	e := Event{Kind: Database, Actor: a.Name, Line: request.Line, Args: describeCall(&request)}
	if request.Name == program.Get || request.Name == program.Rows {
		e.Reply = a.holder.Query(request.Args[0], request.Args[1:]...)
		e.Quiet = isEmpty(e.Reply)
	} else {
		accepted, committed, err := a.holder.Commit(request.Writes)
		if err != nil {
			r.crashOf(&program.Error{Line: request.Line, Col: 1, Msg: err.Error()})
			return
		}
		if e.Reply = resp.Int(0); committed {
			e.Reply = resp.Int(1)
			w.commits++
		}
		if accepted.Names != nil {
			e.Moves = []fate.Move{accepted}
		}
	}
	e.Quiet = e.Quiet || r.spin.tedious()
	w.Sandbox.Recording.Note(w.Now(), a.Name, request.Name, e.Reply)
	interruption := w.after(a, request.Name)
	w.emit(e)
	r.resumeThen(e.Reply, interruption)
}

// describeCall writes a call as a command would be, as in db.commit accept order-1 put outbox order-1.
func describeCall(request *program.Request) []string {
	words := append([]string{request.Name}, request.Args...)
	for _, w := range request.Writes {
		if request.Name == program.Commit {
			words = append(words, strings.TrimPrefix(w.Name, "db."))
		}
		if w.Name != program.Accept {
			words = append(words, w.Table)
		}
		if words = append(words, w.Key); w.Value != "" {
			words = append(words, w.Value)
		}
	}
	return words
}
