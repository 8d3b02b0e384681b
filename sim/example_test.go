package sim_test

import (
	"context"
	"fmt"
	"log"

	"github.com/acklab/acklab/sim"
)

func ExampleLoad() {
	sc, err := sim.Load("../scenarios/tasks/orders.yaml")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sc.Name+":", sc.Title)
	// Output: orders: Email every order once
}

// The author of this scenario expects a message that was published to nobody to be waiting.
func ExampleCheck() {
	sc, err := sim.Parse("news.yaml", []byte(`title: Nobody is listening
queue: news
jobs: {email: {}}
steps:
  - {do: PUBLISH news sale, reply: 0}
  - expect: {waiting: 1}
`))
	if err != nil {
		log.Fatal(err)
	}
	failures, err := sim.Check(context.Background(), sc, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, failure := range failures {
		fmt.Println(failure)
	}
	// Output:
	// news.yaml:6:14: waiting
	//   want 1
	//   got  0
}

// This worker pops an order before it has emailed it, so a crash between the two loses the order.
func ExampleExplore() {
	sc, err := sim.Parse("pop.yaml", []byte(`title: Pop, then work
queue: orders
jobs: {email: {}}
programs:
  pop: |
    while True:
        work(r.blpop("orders", 0)[1])
actors:
  worker: {program: pop, job: email}
steps:
  - do: RPUSH orders order-1
  - start: worker
`))
	if err != nil {
		log.Fatal(err)
	}
	report, err := sim.Explore(context.Background(), sc, sim.ExploreOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(report.Failures), "of", report.Runs, "runs failed")
	first := report.Failures[0]
	fmt.Println(first.Message, "is", first.Fate, "in", first.Run)
	// Output:
	// 4 of 11 runs failed
	// order-1 is lost in kill-after:w1:L2:BLPOP:1
}

// `acklab new python` writes a worker.py to start from.
func ExampleGrade() {
	task, err := sim.Load("../scenarios/tasks/orders.yaml")
	if err != nil {
		log.Fatal(err)
	}
	report, err := sim.Grade(context.Background(), task, sim.GradeOptions{Command: []string{"python3", "worker.py"}})
	if err != nil {
		log.Fatal(err) // the program could not be graded
	}
	for _, failure := range report.Told() {
		fmt.Println(failure.Story)
		fmt.Println(failure.Advice)
	}
}

func ExampleDial() {
	ctx := context.Background()
	sc, err := sim.Load("../scenarios/killed-worker.yaml")
	if err != nil {
		log.Fatal(err)
	}
	backend, err := sim.Dial(ctx, "redis://localhost:6379")
	if err != nil {
		log.Fatal(err)
	}
	defer backend.Close()
	failures, err := sim.Check(ctx, sc, backend)
	fmt.Println(backend, failures, err)
}
