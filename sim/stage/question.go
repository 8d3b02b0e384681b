package stage

import (
	"crypto/sha256"
	"fmt"

	"github.com/acklab/acklab/sim/internal/engine/scenario"
)

// questionID is made of what someone who answers a question can see of it, and of how many before it have its text.
func questionID(steps []scenario.Step, q *scenario.Question) string {
	earlier := 0
	for i := range steps {
		other := steps[i].Question
		if other == q {
			break
		}
		if other != nil && other.Text == q.Text {
			earlier++
		}
	}
	wording := []string{q.Text}
	for _, c := range q.Choices {
		wording = append(wording, c.Text)
	}
	return fmt.Sprintf("%.8x-%d", sha256.Sum256(fmt.Appendf(nil, "%q", wording)), earlier)
}
