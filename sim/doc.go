// Package sim runs acklab's scenarios and judges workers, on embedded or real Redis, under a
// virtual clock. A run is a function of a scenario and its actions, so it is the same every time.
//
// [Load] or [Parse] reads a scenario, and then:
//
//   - [Check] plays its script, and returns the expectations that do not hold.
//   - [Explore] crashes its workers at every point where that could matter.
//   - [Grade] does the same to a real program, in any language. Package gradetest does that from a Go test.
//
// Each uses embedded Redis, unless it is given a [Backend] from [Dial].
//
// A program that runs code which it does not trust must call [Main] first.
package sim
