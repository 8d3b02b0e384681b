// Package mutants has only tests. They put the judge itself on trial.
//
// Each file in testdata is a correct design. Rules change one thing in a design at a time, and each such
// mutant is judged twice: by sim.Explore, and by an oracle that shares none of its reasoning. The two must agree.
package mutants
