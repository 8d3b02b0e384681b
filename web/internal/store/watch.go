package store

import (
	"context"
	"sync"
)

// watchers holds, for each channel that is waiting, the class that it waits on.
type watchers struct{ all sync.Map }

func (w *watchers) wake(class string) {
	for changed, watched := range w.all.Range {
		if class == "" || watched == class {
			select {
			case changed.(chan struct{}) <- struct{}{}:
			default:
			}
		}
	}
}

func (w *watchers) wakeAll() { w.wake("") }

// Watch returns a channel that has a value whenever a class's room, votes or members may have
// changed since it was last read, on any replica. It lasts until ctx ends.
func (s *Store) Watch(ctx context.Context, class string) <-chan struct{} {
	changed := make(chan struct{}, 1)
	s.watchers.all.Store(changed, class)
	context.AfterFunc(ctx, func() { s.watchers.all.Delete(changed) })
	return changed
}

// writeClass runs a transaction on a class that exists, and then tells its watchers.
func (s *Store) writeClass(ctx context.Context, class string, do func(*transaction) error) error {
	return s.write(ctx, class, func(tx *transaction) error {
		if err := tx.changeClass(class); err != nil {
			return err
		}
		return do(tx)
	})
}

// changeClass has a class's watchers told once the transaction is committed. It returns ErrGone if there is no such class.
func (t *transaction) changeClass(class string) error {
	t.changed = append(t.changed, class)
	return t.scan("SELECT id FROM classes WHERE id = $1", []any{class}, new(string))
}

// notify tells the other replicas of the classes that a transaction has changed, if it is committed.
func (s *Store) notify(tx *transaction) error {
	for _, class := range tx.changed {
		if err := tx.exec("SELECT pg_notify($1, $2)", channel, s.replica+" "+class); err != nil {
			return err
		}
	}
	return nil
}
