package store

import "sync"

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

// changeClass has a class's watchers told once the transaction is committed. It returns ErrGone if there is no such class.
func (t *transaction) changeClass(class string) error {
	t.changed = append(t.changed, class)
	return t.scan("SELECT id FROM classes WHERE id = $1", []any{class}, new(string))
}

// notify tells the other replicas of the classes that a transaction has changed, if it is committed.
func (db *database) notify(tx *transaction) error {
	for _, class := range tx.changed {
		if err := tx.exec("SELECT pg_notify($1, $2)", channel, db.replica+" "+class); err != nil {
			return err
		}
	}
	return nil
}
