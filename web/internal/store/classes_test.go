package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/acklab/acklab/web/internal/model"
)

func expect(t *testing.T, want, got error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("want %v, got %v", want, got)
	}
}

func mustClass(t *testing.T, s *Store, code string) string {
	t.Helper()
	class, err := s.Classes.Create(t.Context(), "Robert'); DROP TABLE classes; --"+code, code)
	if err != nil {
		t.Fatal(err)
	}
	return class
}

func TestOnlyTheLatestSecretIsTheInstructors(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		for _, c := range []struct {
			secret, stands string
			replace        bool
		}{{"first", "first", false}, {"second", "first", false}, {"third", "third", true}} {
			if set, err := s.Instructor.SetSecret(t.Context(), c.secret, c.replace); err != nil || set != (c.secret == c.stands) {
				t.Errorf("%s: set is %t, %v", c.secret, set, err)
			}
			for _, secret := range []string{"", "first", "second", "third"} {
				if is, err := s.Instructor.HasSecret(t.Context(), secret); err != nil || is != (secret == c.stands) {
					t.Errorf("after %s, %q gives %t, %v", c.secret, secret, is, err)
				}
			}
		}
	})
}

func TestSeatsAreTakenCarriedAndGivenUp(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, class, other := t.Context(), mustClass(t, s, "ONE"), mustClass(t, s, "TWO")
		expect(t, nil, s.Members.Join(ctx, class, "phone", "李", model.Unsaid))
		expect(t, ErrNameTaken, s.Members.Join(ctx, class, "laptop", "李", model.Unsaid))
		expect(t, nil, s.Members.Join(ctx, other, "laptop", "李", model.Unsaid))
		expect(t, ErrGone, s.Members.Join(ctx, "nothing\x00", "phone", "李", model.Unsaid))
		mustAdd(t, s, "phone", sample, 20)
		link, _ := s.Students.Link(ctx, "laptop")
		expect(t, nil, s.Students.Recover(ctx, "phone", link, model.SamePerson))
		mustHold(t, s, "laptop", sample)
		if seats, _ := s.Members.SeatsOf(ctx, "laptop"); len(seats) != 2 {
			t.Errorf("the laptop has %v", seats)
		}
		roster, _ := s.Gradebook.Roster(ctx, class)
		work, err := s.Gradebook.Attempts(ctx, class, []string{roster[0].Seat}, []string{"first", "second"})
		if err != nil || len(work) != 2 || work[0].Answer != `{"parts":["5"]}` || work[1].XP != 20 || work[1].Answer != "" {
			t.Errorf("the class's work is %v, %v", work, err)
		}
		expect(t, ErrNotMember, s.Rooms.Offer(ctx, class, "stranger", "/a"))
		expect(t, nil, s.Rooms.Offer(ctx, class, "laptop", "/b"))
		if offers, _ := s.Rooms.Offers(ctx, class, 5); len(offers) != 1 || offers[0].Offer != "/b" {
			t.Errorf("the offers are %v", offers)
		}

		expect(t, nil, errors.Join(s.Classes.SetCode(ctx, class, ""), s.Classes.SetCode(ctx, other, "")))
		for _, code := range []string{"", "ONE"} {
			_, err := s.Classes.WithCode(ctx, code)
			expect(t, ErrGone, err)
		}
		expect(t, nil, s.Classes.Delete(ctx, other))
		if classes, _ := s.Classes.List(ctx); len(classes) != 1 || classes[0].Students != 1 {
			t.Errorf("the classes are %v", classes)
		}
		mustHold(t, s, "laptop", sample)
		expect(t, nil, s.Students.Delete(ctx, "laptop"))
		if members, err := s.Gradebook.Roster(ctx, class); members != nil || err != nil {
			t.Errorf("the class still has %v, %v", members, err)
		}
	})
}

func TestAssignmentsAreKeptWithinTheirClass(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, other := t.Context(), mustClass(t, s, "TWO")
		a := model.Assignment{Class: mustClass(t, s, "ONE"), Title: "Week 1", Lessons: []string{"pubsub"}, Due: at(5)}
		a.ID, _ = s.Assignments.Save(ctx, a)
		a.Lessons, a.Due = []string{"lists", "streams"}, at(9)
		_, err := s.Assignments.Save(ctx, a)
		expect(t, nil, err)
		expect(t, ErrGone, s.Assignments.Delete(ctx, other, a.ID))
		if all, err := s.Assignments.List(ctx, a.Class); err != nil || !reflect.DeepEqual(all, []model.Assignment{a}) {
			t.Errorf("want %v, got %v, %v", a, all, err)
		}
		expect(t, nil, s.Assignments.Delete(ctx, a.Class, a.ID))
		_, err = s.Assignments.Get(ctx, a.Class, a.ID)
		expect(t, ErrGone, err)
	})
}

func TestAVoteThatRacesTheCloseIsCountedOrRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		const students = 30
		ctx, class := t.Context(), mustClass(t, s, "ONE")
		for n := range students {
			expect(t, nil, s.Members.Join(ctx, class, Browser(fmt.Sprint(n)), fmt.Sprint(n), model.Unsaid))
		}
		expect(t, ErrClosed, s.Votes.Cast(ctx, class, "0", "", 0))
		expect(t, nil, s.Rooms.Set(ctx, class, Room{State: "{}", Version: 1, Ballot: "first", Choices: 2}))
		expect(t, ErrStale, s.Rooms.Set(ctx, class, Room{State: "{}", Version: 1, Ballot: "other", Choices: 2}))
		expect(t, ErrNotMember, s.Votes.Cast(ctx, class, "stranger", "first", 0))
		expect(t, ErrClosed, s.Votes.Cast(ctx, class, "0", "other", 0))
		expect(t, nil, s.Votes.Cast(ctx, class, "0", "first", 0))
		expect(t, ErrVoted, s.Votes.Cast(ctx, class, "0", "first", 1))

		var confirmed atomic.Int32
		var voting sync.WaitGroup
		var atClose []int
		for n := range 2 * students {
			voting.Go(func() {
				if n == students {
					expect(t, nil, s.Rooms.Set(ctx, class, Room{State: "{}", Version: 2}))
					atClose, _ = s.Votes.Tally(ctx, class, "first", 2)
				} else if s.Votes.Cast(ctx, class, Browser(fmt.Sprint(n/2)), "first", 1) == nil {
					confirmed.Add(1)
				}
			})
		}
		voting.Wait()
		atEnd, _ := s.Votes.Tally(ctx, class, "first", 2)
		if want := []int{1, int(confirmed.Load())}; !slices.Equal(atClose, want) || !slices.Equal(atEnd, want) {
			t.Errorf("%v were confirmed; the tally was %v at the close, and is %v", want, atClose, atEnd)
		}
	})
}
