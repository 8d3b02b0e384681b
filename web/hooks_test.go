package web

import "github.com/acklab/acklab/scenarios"

// Patterns lists those of every route, so that a test can show that it has left none out.
func Patterns() (all []string) {
	for _, route := range (&server{Config: Config{Library: Library{Scenarios: scenarios.All()}}}).routes() {
		all = append(all, route.pattern)
	}
	return all
}
