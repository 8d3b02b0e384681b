package jail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/acklab/acklab/sim/share"
)

const testMemory = 64 << 20

var model = New("test", Limits{Time: time.Hour, Memory: testMemory})

// briefTime is the cap in the children titled "brief".
const briefTime = 100 * time.Millisecond

var hoard [][]byte

func obey(job []byte, ask func([]byte) []byte) []byte {
	if target, ok := strings.CutPrefix(string(job), "reach "); ok {
		return []byte(reach(target))
	}
	switch string(job) {
	case "pid":
		return strconv.AppendInt(nil, int64(os.Getpid()), 10)
	case "env":
		return []byte(strings.Join(os.Environ(), " "))
	case "ask":
		return ask(ask([]byte("first")))
	case "nag":
		for {
			ask(nil)
		}
	case "tell and spin":
		ask(strconv.AppendInt(nil, int64(os.Getpid()), 10))
		fallthrough
	case "spin":
		for n := 0; ; n++ {
			job[0] = byte(n)
		}
	case "sleep":
		time.Sleep(time.Hour)
	case "hoard":
		for {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		}
	case "gulp":
		hoard = append(hoard, make([]byte, testMemory+1))
	case "churn":
		for range 100 {
			hoard = [][]byte{make([]byte, testMemory/16)}
		}
	case "reserve":
		hoard = append(hoard, make([]byte, 1<<31-1))
		panic("the kernel allowed it")
	case "recurse":
		return append(obey(job, ask), 0)
	case "panic":
		panic("out of memory, or so it says")
	}
	return job
}

// reach tries to use a file or a listener, and says how that went.
func reach(target string) string {
	var err error
	switch verb, name, _ := strings.Cut(target, " "); verb {
	case "read":
		_, err = os.ReadFile(name)
	case "write":
		err = os.WriteFile(name, nil, 0o600)
	case "remove":
		err = os.Remove(name)
	case "run":
		_, err = os.StartProcess(name, nil, &os.ProcAttr{})
	default:
		var conn net.Conn
		if conn, err = net.Dial(verb, name); err == nil {
			conn.Close()
		}
	}
	return fmt.Sprint(err)
}

func TestAChildIsReplacedAfterItsJobs(t *testing.T) {
	p := newPool(t, 1)
	p.limits.Jobs = 2
	if pids := []string{do(t, p, "pid"), do(t, p, "pid"), do(t, p, "pid")}; pids[0] != pids[1] || pids[1] == pids[2] {
		t.Errorf("the jobs were done by %v", pids)
	}
}

func TestMain(m *testing.M) {
	model.Main(obey)
	New("brief", Limits{Time: briefTime / raceSlowdown, Memory: testMemory}).Main(obey)
	if os.Getenv(parentVariable) != "" {
		actAsParent()
	}
	goleak.VerifyTestMain(m)
}

// parentVariable makes the test binary a parent with one spinning child and one
// idle child, whose IDs it prints.
const parentVariable = "ACKLAB_TEST_JAIL_PARENT"

func actAsParent() {
	_, _ = model.Do(context.Background(), []byte("tell and spin"), func(busy []byte) []byte {
		idle, _ := model.Do(context.Background(), []byte("pid"), nil)
		os.Stdout.WriteString(string(busy) + " " + string(idle) + "\n")
		return nil
	})
	os.Exit(1)
}

func newPool(t testing.TB, size int) *Pool {
	p := &Pool{
		title: model.title, limits: model.limits, slots: make(chan struct{}, size),
		patience: time.Hour, tenure: time.Hour, linger: time.Hour,
	}
	t.Cleanup(func() {
		for child := p.unpark(); child != nil; child = p.unpark() {
			child.end()
		}
	})
	p.enabled.Store(true)
	return p
}

func do(t testing.TB, p *Pool, job string) string {
	t.Helper()
	result, err := p.Do(context.Background(), []byte(job), func(request []byte) []byte { return append(request, '!') })
	if err != nil {
		t.Errorf("%.20s: %v", job, err)
	}
	return string(result)
}

func TestConversation(t *testing.T) {
	p := newPool(t, 1)
	large := strings.Repeat("\xff\x00", 1<<20)
	for job, want := range map[string]string{"": "", "ask": "first!!", large: large, "churn": "churn"} {
		if got := do(t, p, job); got != want {
			t.Errorf("%.20q gave %.20q", job, got)
		}
	}
}

func TestChildHasNoEnvironment(t *testing.T) {
	t.Setenv("ACKLAB_SECRET", "1")
	if env := do(t, newPool(t, 1), "env"); strings.Contains(env, "ACKLAB_SECRET") {
		t.Errorf("the child sees %s", env)
	}
}

func TestChildrenAreBoundedAndReused(t *testing.T) {
	p := newPool(t, 2)
	var pids sync.Map
	var jobs sync.WaitGroup
	for range 50 {
		jobs.Go(func() { pids.Store(do(t, p, "pid"), true) })
	}
	jobs.Wait()
	count := 0
	for range pids.Range {
		count++
	}
	if _, inParent := pids.Load(strconv.Itoa(os.Getpid())); count > 2 || inParent {
		t.Errorf("jobs ran in %d processes; in the parent: %v", count, inParent)
	}
}

func TestCaps(t *testing.T) {
	for _, c := range []struct {
		name, job string
		want      error
	}{
		{"spin", "spin", ErrTime},
		{"sleep", "sleep", ErrBusy},
		{"hoard", "hoard", ErrMemory},
		{"gulp", "gulp", ErrMemory},
		{"huge job", strings.Repeat("x", testMemory+1), ErrMemory},
		{"recurse", "recurse", ErrStack},
		{"panic", "panic", ErrCrash},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newPool(t, 1)
			switch c.job {
			case "spin": // only the child's own watch can end it
				p.title, p.limits.Time = "acklab-jail-brief", time.Hour
			case "sleep":
				p.limits.Time = briefTime / 3
			}
			before := do(t, p, "pid")
			first := p.idle[0]
			if _, err := p.Do(context.Background(), []byte(c.job), nil); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			if first.cmd.ProcessState == nil {
				t.Error("the child was not reaped")
			}
			if do(t, p, "pid") == before {
				t.Error("the child was not replaced")
			}
		})
	}
}

func TestWaitingForTheParentIsFree(t *testing.T) {
	p := newPool(t, 1)
	p.title, p.limits.Time, p.tenure = "acklab-jail-brief", briefTime, 0
	_, err := p.Do(context.Background(), []byte("ask"), func([]byte) []byte {
		time.Sleep(3 * briefTime)
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAContextEndsTheWaitAndTheJob(t *testing.T) {
	p := newPool(t, 1)
	p.limits.Time = time.Hour // so that nothing else can end either
	brief := func() context.Context {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		t.Cleanup(cancel)
		return ctx
	}
	_, err := p.Do(t.Context(), []byte("ask"), func([]byte) []byte {
		if _, err := p.Do(brief(), nil, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the job that waited: %v", err)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Do(brief(), []byte("sleep"), nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the job that ran: %v", err)
	}
	if got := do(t, p, "next"); got != "next" {
		t.Errorf("the next job gave %q", got)
	}
}

func TestFullPoolRefuses(t *testing.T) {
	p := newPool(t, 1)
	p.patience = 0
	_, err := p.Do(context.Background(), []byte("ask"), func([]byte) []byte {
		if _, err := p.Do(context.Background(), nil, nil); !errors.Is(err, ErrBusy) {
			t.Errorf("the second job got %v", err)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

// occupy has a visitor's job keep its child until the test ends.
func occupy(t *testing.T, p *Pool, visitor string) {
	ctx, running := share.With(t.Context(), visitor, nil), make(chan struct{})
	var job sync.WaitGroup
	job.Go(func() {
		_, _ = p.Do(ctx, []byte("tell and spin"), func([]byte) []byte {
			close(running)
			<-ctx.Done()
			return nil
		})
	})
	<-running
	t.Cleanup(job.Wait)
}

func TestAVisitorHasOneChildAtATime(t *testing.T) {
	p := newPool(t, 4)
	p.patience = 0
	occupy(t, p, "greedy")
	for visitor, want := range map[string]error{"greedy": ErrBusy, "another": nil, "": nil} {
		if _, err := p.Do(share.With(t.Context(), visitor, nil), nil, nil); !errors.Is(err, want) {
			t.Errorf("%q got %v, want %v", visitor, err, want)
		}
	}
	if len(p.turns.visitors) != 1 {
		t.Errorf("the pool remembers %v", p.turns.visitors)
	}
}

func TestAShortJobGetsPastAFullPool(t *testing.T) {
	p := newPool(t, 1)
	p.express, p.expressTime = make(chan struct{}, 1), time.Hour
	occupy(t, p, "greedy")
	for _, visitor := range []string{"another", "greedy"} {
		if result, err := p.Do(share.With(t.Context(), visitor, nil), []byte("short"), nil); string(result) != "short" || err != nil {
			t.Errorf("a short job of %s got %q, %v", visitor, result, err)
		}
	}
	p.expressTime = time.Millisecond
	if _, err := p.Do(WithPatience(t.Context(), 100*time.Millisecond), []byte("sleep"), nil); !errors.Is(err, ErrBusy) || errors.Is(err, ErrTime) || len(p.express) > 0 {
		t.Errorf("a long job got %v", err)
	}
}

func TestLongJobGivesWay(t *testing.T) {
	p := newPool(t, 1)
	p.tenure = 0
	var other sync.WaitGroup
	arrive := sync.OnceFunc(func() { other.Go(func() { do(t, p, "pid") }) })
	_, err := p.Do(context.Background(), []byte("nag"), func([]byte) []byte {
		arrive()
		return nil
	})
	if !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
	other.Wait()
}

func TestPanicInAnswerFreesTheChild(t *testing.T) {
	p := newPool(t, 1)
	p.patience = 0
	func() {
		defer func() { _ = recover() }()
		_, _ = p.Do(context.Background(), []byte("ask"), func([]byte) []byte { panic("no answer") })
	}()
	if got := do(t, p, "next"); got != "next" {
		t.Errorf("the next job gave %q", got)
	}
}

func BenchmarkJob(b *testing.B) {
	p := newPool(b, 1)
	for b.Loop() {
		do(b, p, "echo")
	}
}

func BenchmarkStart(b *testing.B) {
	p := newPool(b, 1)
	for b.Loop() {
		do(b, p, "echo")
		p.unpark().end()
	}
}
