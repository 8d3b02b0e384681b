package room

import (
	"crypto/rand"

	"github.com/acklab/acklab/web/internal/player"
	"github.com/acklab/acklab/web/internal/problem"
	"github.com/acklab/acklab/web/internal/view"
)

// Present makes a run the lecture, with new votes. The lecture that it replaces is kept, to go back to.
func (r *Room) Present(link player.Link) error {
	return r.change(func() error {
		if err := r.start(link); err != nil {
			return err
		}
		old := r.state.lecture
		// A double click must not push the last real lecture out.
		repeated := old.Run == view.Address(r.player.State()) && len(old.Polls) == 0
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
		r.kept.StudentName = ""
		if seat != "" {
			student, err := r.store.Member(r.ctx, r.class, seat)
			if err != nil {
				return err
			}
			r.kept.StudentName = student.Name
		}
		r.state.student, r.state.seat = &presentation{Showing: rand.Text(), Named: named}, seat
		return r.start(link)
	})
}

// start plays a run that has just been chosen.
func (r *Room) start(link player.Link) error {
	link.Class = ""
	if err := r.play(link, player.View{}); err != nil {
		return err
	}
	r.askFrame()
	return nil
}

// do carries out a presenter's request.
func (r *Room) do(req player.Request) error {
	return r.change(func() error {
		shown := r.state.onShow()
		switch req.Op {
		case "lecture", "previous":
			return r.goBack(req.Op)
		case "close", "show", "again", "reveal":
			return shown.conduct(r.question, req.Op)
		case "next", "step":
			frame := r.player.State().Frame
			if shown.awaitsAnswer(r.question) && !frame.Acting {
				return shown.conduct(r.question, req.Op)
			}
			if frame.Question != nil {
				_ = r.player.Do(player.Request{Op: "answer"}) // every question has a first choice
			}
		case "back", "seek", "act", "undo", "view":
		default:
			return player.NoSuchOp(req.Op)
		}
		return r.movePlayer(req)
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
	_, err := r.restore()
	return err
}

// movePlayer keeps a poll on show through the frames of what the presenter does during its vote.
func (r *Room) movePlayer(req player.Request) error {
	from := r.player.State().Frame.Index
	if err := r.player.Do(req); err != nil {
		return err
	}
	to := r.player.State().Frame.Index
	afterQuestion := r.question != nil && to > r.asked && req.Op != "undo"
	// Until the answer is revealed, only an action or the slider leads on.
	withinActions := to <= from || req.Op != "seek" && r.state.onShow().awaitsAnswer(r.question)
	if !afterQuestion || !withinActions {
		r.askFrame()
	}
	return nil
}

// askFrame puts the poll of the player's frame on show, or none if that has no question.
func (r *Room) askFrame() {
	frame := r.player.State().Frame
	r.question, r.asked = frame.Question, frame.Index
}
