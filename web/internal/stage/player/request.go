package player

import (
	"cmp"
	"encoding/json"

	"github.com/acklab/acklab/web/internal/problem"
)

// Request is what a page asks for. static/js/socket.js sends it.
type Request struct {
	Op     string            `json:"op"`
	Frame  int               `json:"frame"`  // of seek
	Choice int               `json:"choice"` // of answer and vote
	Ballot string            `json:"ballot"` // of vote
	Step   map[string]string `json:"step"`   // of act
	View   View              `json:"view"`   // of view
}

// NoSuchOp is the error for a request that a page does not take.
func NoSuchOp(op string) error { return problem.Invalid("there is no operation called %q here", op) }

// ParseRequest reads a page's message. The request has an Op even if there is an error, so that it can be answered.
func ParseRequest(message []byte) (req Request, err error) {
	if err = json.Unmarshal(message, &req); err != nil {
		err = problem.Invalid("the request cannot be read: %v", err)
	}
	req.Op = cmp.Or(req.Op, "unknown")
	return req, err
}
