package room

import (
	"crypto/rand"

	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/stage/player"
)

// Present makes a run the lecture, with new votes. The lecture that it replaces is kept, to go back to.
func (r *Room) Present(link player.Link) error {
	return r.change(func() error {
		if err := r.playback.start(link); err != nil {
			return err
		}
		old := r.state.lecture
		// A double click must not push the last real lecture out.
		repeated := old.Run == r.playback.player.State().Address() && len(old.Polls) == 0
		if old.Run != "" && !repeated {
			old.Previous = new(old.presentation)
		}
		r.state = state{lecture: lecture{presentation{Showing: rand.Text()}, old.Previous}}
		return nil
	})
}

// PresentStudent shows a student's run, while the lecture keeps its place and its polls. The run
// is removed when the student in the seat leaves. seat is "" if it is not known whose the run is.
func (r *Room) PresentStudent(link player.Link, seat string, named bool) error {
	return r.change(func() error {
		r.stored.StudentName = ""
		if seat != "" {
			student, err := r.store.Members.Get(r.ctx, r.class, seat)
			if err != nil {
				return err
			}
			r.stored.StudentName = student.Name
		}
		r.state.student, r.state.seat = &presentation{Showing: rand.Text(), Named: named}, seat
		return r.playback.start(link)
	})
}

// do carries out a presenter's request.
func (r *Room) do(req player.Request) error {
	return r.change(func() error {
		shown := r.state.onShow()
		switch req.Op {
		case "lecture", "previous":
			return r.goBack(req.Op)
		case "close", "show", "again", "reveal":
			return shown.conduct(r.playback.question, req.Op)
		case "next", "step":
			frame := r.playback.player.State().Frame
			if shown.awaitsAnswer(r.playback.question) && !frame.Acting {
				return shown.conduct(r.playback.question, req.Op)
			}
			if frame.Question != nil {
				_ = r.playback.player.Do(player.Request{Op: "answer"}) // every question has a first choice
			}
		case "back", "seek", "act", "undo", "view":
		default:
			return player.NoSuchOp(req.Op)
		}
		return r.playback.move(req, shown)
	})
}

// goBack returns from a student's run to the lecture, or swaps the lecture with the one before.
func (r *Room) goBack(op string) error {
	l := &r.state.lecture
	if op == "previous" {
		if l.Previous == nil {
			return problem.Invalid("nothing was presented before this")
		}
		l.presentation, *l.Previous = *l.Previous, l.presentation
	}
	r.state.student = nil
	_, err := r.playback.restore(r.state.onShow())
	return err
}
