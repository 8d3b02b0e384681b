package lab

import (
	"fmt"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/program"
)

// Print adds a line to the trace.
func Print(text string) (int, error) {
	current().ask(program.Request{Kind: program.Print, Name: strings.TrimSuffix(text, "\n")})
	return len(text), nil
}

// Println is fmt.Println, and the built-in functions print and println.
func Println(args ...any) (int, error) { return Print(fmt.Sprintln(args...)) }

// Fatal ends the program with a text, as log.Fatal does. No deferred call runs.
func Fatal(text string) { current().exit(program.Failure(strings.TrimSuffix(text, "\n"))) }
