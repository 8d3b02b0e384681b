package words

import (
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/acklab/acklab/sim/internal/finding"
)

// gaps has the sentence for each. {of} is the streams or the servers that have the gap.
var gaps = map[finding.Gap]string{
	finding.Unreadable:    "Could not read {of}: {detail}",
	finding.NoScripts:     "Not checked on {of}: pending-deleted, unread-trimmed, and no-reader for a group with no consumer. They need the IDs of entries, which come without values only through a script. Allow this user EVAL_RO (EVAL on 6.2), or add --payloads.",
	finding.OldServer:     "Redis 6.2, at {of}, does not count what is added or removed. So unread-trimmed is found only in a stream that is empty.",
	finding.Replica:       "A replica, at {of}, has settings of its own. It does not see a read that finds nothing, or one of a consumer's own backlog, so its idle times and delivery counts can be behind the primary's.",
	finding.ReplicaCutOff: "The replica at {of} has lost its primary. It shows an old state, in which idle times keep growing.",
	finding.NoSettings:    "The server at {of} will not show its settings, since it refuses INFO and CONFIG GET. So eviction and durability were not checked.",
	finding.NoConfig:      "The server at {of} will not show all of its settings, since it refuses CONFIG GET. Its appendfsync and save were not checked.",
	finding.NoMemoryLimit: "The maxmemory-policy at {of} would evict streams if maxmemory were set.",
	finding.NoGroups:      "There is no group on {of}, so Redis has no record of what was read. If workers get NOGROUP, --watch can show it.",
	finding.MaybeTrimmed:  "In {of}, the last entry that a group was given is gone, and Redis has no count to show whether unread ones went too.",
	finding.MaybeCapped:   "Most entries of {of} are finished. Others have been removed, so that is taken for a cap at work. If the length keeps rising, the trimming has stopped.",
	finding.MaybeWaiting:  "Many consumers of {of} look idle, but they may be waiting for entries.",
	finding.ManyConsumers: "A group of {of} has too many consumers to list without holding up the server, so no-reader was not checked.",
	finding.Released:      "Entries of {of} were released by XNACK, and Redis does not say how long ago.",
	finding.LagUnknown:    "A lag in {of} could not be counted, so no-reader, falling-behind or unbounded may have been missed.",
}

// Notes tells what could not be told. It has one sentence for a gap, however many streams have it. notes must be sorted.
func Notes(notes []finding.Note) []string {
	const named = 3
	sentences := []string{}
	for len(notes) > 0 {
		first, seen := notes[0], map[string]bool{}
		var names []string
		for ; len(notes) > 0 && notes[0].Gap == first.Gap; notes = notes[1:] {
			name := notes[0].Server.Addr
			if key := notes[0].Key; key != nil {
				name = ShortName(*key)
			}
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
		of := strings.Join(names[:min(len(names), named)], ", ")
		if len(names) > named {
			of = say("{names} and {count} more", "names", of, "count", humanize.Comma(int64(len(names)-named)))
		}
		sentences = append(sentences, say(gaps[first.Gap], "of", of, "detail", Name(first.Detail)))
	}
	return sentences
}

// Inspected says how much was read.
func Inspected(streams, groups, pending int64) string {
	return say("{streams}, {groups}, {pending}", "streams", counted(streams, "stream", "streams"),
		"groups", counted(groups, "group", "groups"), "pending", counted(pending, "pending entry", "pending entries"))
}

// Scanning says how far the search for streams has come.
func Scanning(keys int64) string {
	return say("Looking for streams, among about {keys} keys so far", "keys", humanize.Comma(keys))
}

// Reading says how far a look has come.
func Reading(done, streams, pending int64) string {
	return say("Read {done} of {streams}, and {pending}", "done", humanize.Comma(done), "streams", counted(streams, "stream", "streams"),
		"pending", counted(pending, "pending entry", "pending entries"))
}

// What an inspection says besides its findings.
const (
	Watching      = "Waiting for the second look"
	NoStreams     = "No stream matches. Check the pattern, and the database in the URL."
	RebuiltTitle  = "On call: a copy of real streams"
	RebuildStarts = "These steps rebuild the streams. Press **End** to skip them."
)

// Rebuilt is the caption with which a rebuilt scenario ends.
func Rebuilt(kinds []string, reduced bool) string {
	caption := "This is what `acklab inspect` saw, with no finding."
	if kinds != nil {
		caption = say("This is what `acklab inspect` saw: {kinds}. Try a repair in the console.", "kinds", strings.Join(kinds, ", "))
	}
	if reduced {
		caption += " The copy is reduced, so its counts are lower than the server's."
	}
	return caption
}
