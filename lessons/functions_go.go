package lessons

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/acklab/acklab/sim"
	"github.com/acklab/acklab/sim/stage"
)

// goHarness is the third file of a program, after the student's and the tests. It prints what pythonHarness does.
const goHarness = `package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

func check[T any](label string, got, want T) {
	show := func(value any) string {
		switch value.(type) {
		case string, []string, [][]string, map[string]string:
			return fmt.Sprintf("%%q", value)
		}
		return strings.ReplaceAll(fmt.Sprintf("%%+v", value), "\n", "\\n")
	}
	holds := "False"
	if show(got) == show(want) {
		holds = "True"
	}
	fmt.Printf("%%s\n%%s\n%%s\n%%s\n%%s\n", %[1]q, holds, show(got), show(want), label)
}

func run(ctx context.Context, rdb *redis.Client, _ string) error {
	test(ctx, rdb)
	fmt.Println(%[1]q)
	return nil
}
`

var goDefinition = regexp.MustCompile(`(?m)^func\s+(\w+)`)

// testInGo returns what the harness printed. A mistake has its line in the student's code.
func (g functionsGrader) testInGo(ctx context.Context, source, mark string) ([]string, error) {
	printed, err := stage.Execute(ctx, source, g.tests+"\n", fmt.Sprintf(goHarness, mark))
	if mistake, ok := errors.AsType[*sim.SourceError](err); ok {
		return nil, g.blame(*mistake, strings.Count(source, "\n"), 0)
	}
	return printed, err
}
