package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func expect(t *testing.T, want, got error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("want %v, got %v", want, got)
	}
}

func mustClass(t *testing.T, s *Store, code string) string {
	t.Helper()
	class, err := s.CreateClass(t.Context(), "Robert'); DROP TABLE classes; --"+code, code)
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
			if set, err := s.SetInstructor(t.Context(), c.secret, c.replace); err != nil || set != (c.secret == c.stands) {
				t.Errorf("%s: set is %t, %v", c.secret, set, err)
			}
			for _, secret := range []string{"", "first", "second", "third"} {
				if is, err := s.IsInstructor(t.Context(), secret); err != nil || is != (secret == c.stands) {
					t.Errorf("after %s, %q gives %t, %v", c.secret, secret, is, err)
				}
			}
		}
	})
}

func TestSeatsAreTakenCarriedAndGivenUp(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, class, other := t.Context(), mustClass(t, s, "ONE"), mustClass(t, s, "TWO")
		expect(t, nil, s.Join(ctx, class, "phone", "李", Unsaid))
		expect(t, ErrNameTaken, s.Join(ctx, class, "laptop", "李", Unsaid))
		expect(t, nil, s.Join(ctx, other, "laptop", "李", Unsaid))
		expect(t, ErrGone, s.Join(ctx, "nothing\x00", "phone", "李", Unsaid))
		mustAdd(t, s, "phone", sample, 20)
		link, _ := s.Link(ctx, "laptop")
		expect(t, nil, s.Recover(ctx, "phone", link, SamePerson))
		mustHold(t, s, "laptop", sample)
		if seats, _ := s.Seats(ctx, "laptop"); len(seats) != 2 {
			t.Errorf("the laptop has %v", seats)
		}
		roster, _ := s.Roster(ctx, class)
		work, err := s.Work(ctx, class, []string{roster[0].Seat}, []string{"first", "second"})
		if err != nil || len(work) != 2 || work[0].Answer != `{"parts":["5"]}` || work[1].XP != 20 || work[1].Answer != "" {
			t.Errorf("the class's work is %v, %v", work, err)
		}
		expect(t, ErrNotMember, s.Offer(ctx, class, "stranger", "/a"))
		expect(t, nil, s.Offer(ctx, class, "laptop", "/b"))
		if offers, _ := s.Offers(ctx, class, 5); len(offers) != 1 || offers[0].Offer != "/b" {
			t.Errorf("the offers are %v", offers)
		}

		expect(t, nil, errors.Join(s.SetCode(ctx, class, ""), s.SetCode(ctx, other, "")))
		for _, code := range []string{"", "ONE"} {
			_, err := s.ClassWithCode(ctx, code)
			expect(t, ErrGone, err)
		}
		expect(t, nil, s.DeleteClass(ctx, other))
		if classes, _ := s.Classes(ctx); len(classes) != 1 || classes[0].Students != 1 {
			t.Errorf("the classes are %v", classes)
		}
		mustHold(t, s, "laptop", sample)
		expect(t, nil, s.Delete(ctx, "laptop"))
		if members, err := s.Roster(ctx, class); members != nil || err != nil {
			t.Errorf("the class still has %v, %v", members, err)
		}
	})
}

func TestAssignmentsAreKeptWithinTheirClass(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, other := t.Context(), mustClass(t, s, "TWO")
		a := Assignment{Class: mustClass(t, s, "ONE"), Title: "Week 1", Lessons: Names{"pubsub"}, Due: at(5)}
		a.ID, _ = s.SetAssignment(ctx, a)
		a.Lessons, a.Due = Names{"lists", "streams"}, at(9)
		_, err := s.SetAssignment(ctx, a)
		expect(t, nil, err)
		expect(t, ErrGone, s.DeleteAssignment(ctx, other, a.ID))
		if all, err := s.Assignments(ctx, a.Class); err != nil || !reflect.DeepEqual(all, []Assignment{a}) {
			t.Errorf("want %v, got %v, %v", a, all, err)
		}
		expect(t, nil, s.DeleteAssignment(ctx, a.Class, a.ID))
		_, err = s.Assignment(ctx, a.Class, a.ID)
		expect(t, ErrGone, err)
	})
}

func TestAVoteThatRacesTheCloseIsCountedOrRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		const students = 30
		ctx, class := t.Context(), mustClass(t, s, "ONE")
		for n := range students {
			expect(t, nil, s.Join(ctx, class, Browser(fmt.Sprint(n)), fmt.Sprint(n), Unsaid))
		}
		expect(t, ErrClosed, s.Vote(ctx, class, "0", "", 0))
		expect(t, nil, s.SetRoom(ctx, class, Room{State: "{}", Version: 1, Ballot: "first", Choices: 2}))
		expect(t, ErrStale, s.SetRoom(ctx, class, Room{State: "{}", Version: 1, Ballot: "other", Choices: 2}))
		expect(t, ErrNotMember, s.Vote(ctx, class, "stranger", "first", 0))
		expect(t, ErrClosed, s.Vote(ctx, class, "0", "other", 0))
		expect(t, nil, s.Vote(ctx, class, "0", "first", 0))
		expect(t, ErrVoted, s.Vote(ctx, class, "0", "first", 1))

		var confirmed atomic.Int32
		var voting sync.WaitGroup
		var atClose []int
		for n := range 2 * students {
			voting.Go(func() {
				if n == students {
					expect(t, nil, s.SetRoom(ctx, class, Room{State: "{}", Version: 2}))
					atClose, _ = s.Tally(ctx, class, "first", 2)
				} else if s.Vote(ctx, class, Browser(fmt.Sprint(n/2)), "first", 1) == nil {
					confirmed.Add(1)
				}
			})
		}
		voting.Wait()
		atEnd, _ := s.Tally(ctx, class, "first", 2)
		if want := []int{1, int(confirmed.Load())}; !slices.Equal(atClose, want) || !slices.Equal(atEnd, want) {
			t.Errorf("%v were confirmed; the tally was %v at the close, and is %v", want, atClose, atEnd)
		}
	})
}
