package sandbox

import (
	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
	"github.com/acklab/acklab/sim/share"
)

const (
	// memoryPerByte is how much memory a byte of data can take, which is most for tiny elements.
	memoryPerByte = 3
	// nameMemory is the most that a subscription or a watched key takes.
	nameMemory = MaxName + 256
	// unmeasured is how much data may be written, or read in one transaction, before it is looked at.
	unmeasured = 1 << 20
)

var errNoMemory = resp.Error("OOM acklab limit: your sandboxes have used up their share of the server's memory; delete or trim something")

// meter decides whether there is room for a command, within the sandbox's limits and in
// the server's memory. The sizes in the key table are running overestimates, so it
// measures the keys before it refuses anything.
type meter struct {
	options      *Options
	keys         *keyTable
	store        *storeClient
	noteAccident func(cause error)

	measuredBytes   int64 // the size of all keys when they were last measured
	transactionRead int64 // the bytes that the transaction being run has read
}

// admit returns an error if a command passes a limit, is vetoed, or finds no memory.
func (m *meter) admit(r request) resp.Value {
	positions, recording := r.keyPositions(), m.options.Recording
	refusal := m.checkSize(r, positions)
	if recording.isReplaying() {
		m.reserve(r, positions) // it keeps Size true, but the answer is the one that was given the first time
		return recording.nextCommand()
	}
	if !refusal.IsError() && m.options.Veto != nil {
		refusal = m.options.Veto(r.args)
	}
	if !refusal.IsError() && !m.reserve(r, positions) {
		refusal = errNoMemory
		m.noteAccident(share.ErrNoMemory)
	}
	recording.addCommand(refusal)
	return refusal
}

// checkSize returns an error if a command could store or read too much.
func (m *meter) checkSize(r request, positions []int) resp.Value {
	if !m.mayOverfill(r, positions) && mostRead(m.keys, r, positions) <= MaxReply {
		return resp.Nil
	}
	m.measure()
	switch {
	case m.mayOverfill(r, positions):
		return errFull
	case mostRead(m.keys, r, positions) > MaxReply:
		return errReplyLimit
	}
	return resp.Nil
}

func (m *meter) mayOverfill(r request, positions []int) bool {
	if r.spec.Is(command.Grows) {
		return m.keys.bytes+mostGrowth(m.keys, r, positions) > MaxBytes
	}
	return m.keys.bytes > 2*MaxBytes && growsWhileDraining(r.spec)
}

// growsWhileDraining reports whether a command can take more room, but is needed to empty a full queue.
func growsWhileDraining(spec *command.Spec) bool {
	switch spec.Name {
	case "XREADGROUP", "XCLAIM", "XAUTOCLAIM", "XNACK",
		"RENAME", "RENAMENX", "LMOVE", "BLMOVE", "RPOPLPUSH", "BRPOPLPUSH", "SMOVE":
		return true
	}
	return false
}

// reserve asks for the memory that a command may take.
func (m *meter) reserve(r request, positions []int) bool {
	reserve := m.options.Reserve
	if reserve == nil {
		return true
	}
	// A trimmed stream must not be charged for all that has passed through it.
	m.measuredBytes = min(m.measuredBytes, m.keys.bytes)
	if m.keys.bytes > 2*m.measuredBytes+unmeasured {
		m.measure()
	}
	// A reply is larger than the data only by repeating it.
	repeated := max(0, mostRead(m.keys, r, positions)-m.keys.bytes-unmeasured)
	earlierReplies := max(0, m.transactionRead-unmeasured)
	need := memoryPerByte * (mostGrowth(m.keys, r, positions) + repeated + earlierReplies)
	if need == 0 || reserve(need) {
		return true
	}
	m.measure()
	return reserve(need)
}

// measure reads the size of each key that has changed since it was last measured.
func (m *meter) measure() {
	for name, k := range m.keys.byName {
		if !k.measured {
			m.keys.grow(k, keyBytes(name)+m.valueBytes(k)-k.bytes)
			k.measured = true
		}
	}
	m.measuredBytes = m.keys.bytes
}

func (m *meter) valueBytes(k *key) int64 {
	switch k.kind {
	case "string":
		return m.store.call("STRLEN", k.name).Int
	case "list":
		return replyBytes(m.store.call("LRANGE", k.name, "0", "-1"))
	case "stream":
		info := m.store.call("XINFO", "STREAM", k.name, "FULL", "COUNT", "0")
		return replyBytes(info) + producedBytes*(info.Field("pids-tracked").Int+info.Field("iids-tracked").Int)
	default:
		table, _ := m.store.members(k.kind, k.name)
		var bytes int64
		for _, row := range table {
			bytes += replyBytes(resp.Array(row...)) - elementBytes
		}
		return bytes
	}
}
