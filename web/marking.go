package web

import "github.com/acklab/acklab/web/internal/store"

// marking is what grades answers in bulk.
type marking struct {
	imports chan struct{} // holds a value while a file is being graded
}

func newMarking(*store.Store) marking { return marking{imports: make(chan struct{}, 1)} }
