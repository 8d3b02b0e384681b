package sandbox

import (
	"encoding/binary"
	"hash/maphash"

	"github.com/acklab/acklab/sim/internal/redis/resp"
)

// MaxRecording is the most memory that a Recording takes. Past it, it is discarded.
const MaxRecording = 64 << 20

// Recording holds what a sandbox did that does not follow from its commands: what
// each Lua script sent and answered, and which commands found no room. Given the same
// commands again, a sandbox with a rewound Recording does the same, and runs no Lua.
//
// It also has a checksum of every reply, by which a replay is told from the original.
// The nil *Recording records nothing.
type Recording struct {
	scripts   []luaOutcome
	refusals  []refusal
	sum       maphash.Hash
	replaying bool
	discarded bool
	accidents int

	at, end position // end is that of the latest Commit
}

type position struct {
	commands, scripts, refusals int
	bytes                       int64
	sum                         uint64
}

// luaOutcome is what came of compiling or running a Lua script.
type luaOutcome struct {
	calls [][]string
	reply resp.Value
}

// refusal is the reply to a command that found no room.
type refusal struct {
	command int
	reply   resp.Value
}

// Note adds to the checksum something that happened at a time.
func (r *Recording) Note(now int64, who, what string, result resp.Value) {
	if !r.active() {
		return
	}
	r.sum.WriteString(who)
	r.sum.WriteString(what)
	r.noteNumbers(now)
	r.noteValue(&result)
}

func (r *Recording) noteValue(v *resp.Value) {
	r.noteNumbers(int64(v.Kind), v.Int, int64(len(v.Str)), int64(len(v.Elems)))
	r.sum.WriteString(v.Str)
	for i := range v.Elems {
		r.noteValue(&v.Elems[i])
	}
}

func (r *Recording) noteNumbers(numbers ...int64) {
	var buffer [binary.MaxVarintLen64]byte
	for _, n := range numbers {
		_, _ = r.sum.Write(binary.AppendVarint(buffer[:0], n)) // it never fails
	}
}

// Commit makes all that has happened so far part of the next replay.
func (r *Recording) Commit() {
	r.at.sum = r.sum.Sum64()
	r.end = r.at
}

// Rewind forgets what came after the latest Commit, and starts a replay.
func (r *Recording) Rewind() {
	r.scripts, r.refusals = r.scripts[:r.end.scripts], r.refusals[:r.end.refusals]
	r.at, r.replaying = position{bytes: r.end.bytes}, true
	r.sum.Reset()
}

// Resume ends a replay, and reports whether all in it was as it had been.
func (r *Recording) Resume() (same bool) {
	r.at.sum, r.replaying = r.sum.Sum64(), false
	return r.at == r.end
}

// Discard frees the recording, which then records nothing.
func (r *Recording) Discard() { *r = Recording{discarded: true} }

// Discarded reports whether Discard was called, or MaxRecording was passed.
func (r *Recording) Discarded() bool { return r.discarded }

// Size is about how much memory it takes.
func (r *Recording) Size() int64 { return r.at.bytes }

// Accidents counts the replies that were decided by the server's load or speed.
func (r *Recording) Accidents() int { return r.accidents }

func (r *Recording) active() bool { return r != nil && !r.discarded }

func (r *Recording) isReplaying() bool { return r != nil && r.replaying }

func (r *Recording) noteAccident() {
	if r != nil {
		r.accidents++
	}
}

// makeRoom counts bytes that are to be kept, and reports whether the recording goes on.
func (r *Recording) makeRoom(bytes int64) bool {
	if !r.active() {
		return false
	}
	r.at.bytes += bytes
	if r.at.bytes > MaxRecording {
		r.Discard()
	}
	return r.active()
}

func (r *Recording) addScript(outcome luaOutcome) {
	if r.makeRoom(resp.SizeOf("") + outcome.reply.Size()) {
		r.scripts = append(r.scripts, outcome)
		r.at.scripts++
	}
}

// nextScript returns no calls and nil if the replay has more Lua scripts than the original, which Resume then reports.
func (r *Recording) nextScript() luaOutcome {
	r.at.scripts++
	if r.at.scripts > len(r.scripts) {
		return luaOutcome{}
	}
	return r.scripts[r.at.scripts-1]
}

// addCommand notes whether a command found room: reply is an error if not.
func (r *Recording) addCommand(reply resp.Value) {
	if reply.IsError() && r.makeRoom(resp.Nil.Size()) {
		r.refusals = append(r.refusals, refusal{r.at.commands, reply})
		r.at.refusals++
	}
	if r.active() {
		r.at.commands++
	}
}

// nextCommand returns what addCommand was given.
func (r *Recording) nextCommand() (reply resp.Value) {
	if next := r.at.refusals; next < len(r.refusals) && r.refusals[next].command == r.at.commands {
		reply = r.refusals[next].reply
		r.at.refusals++
	}
	r.at.commands++
	return reply
}
