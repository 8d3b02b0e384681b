package finding

import "github.com/acklab/acklab/sim/internal/survey"

// MayPass reports whether a healthy worker could be in this state for a moment. If so, see [Finding.Lasted].
func (f Finding) MayPass() bool {
	return f.Group != nil && (f.Kind == PendingDeleted || f.Kind == NoReader || f.Kind == FallingBehind)
}

// Lasted returns what is left of a finding a moment later, and whether anything is.
func (f Finding) Lasted(later survey.Recheck) (Finding, bool) {
	switch f.Kind {
	case PendingDeleted:
		// A worker may have acknowledged and deleted an entry between the two commands that asked about it.
		f.Count, f.Entries = f.Count-int64(len(f.Entries)-len(later.Deleted)), later.Deleted
		return f, len(f.Entries) > 0
	case NoReader:
		return f, later.LastDelivered == f.Group.LastDelivered
	default:
		// A group that has since read all that was waiting had only met a burst.
		return f, !f.Stream.HasIDs || later.LastDelivered.Less(f.Stream.Last)
	}
}
