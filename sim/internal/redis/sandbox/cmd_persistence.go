package sandbox

import (
	"fmt"
	"strconv"

	"github.com/acklab/acklab/sim/internal/redis/command"
	"github.com/acklab/acklab/sim/internal/redis/resp"
)

func save(s *Sandbox, _ *Conn, _ request) resp.Value {
	s.Server.snapshots.save()
	return resp.OK
}

func saveInBackground(s *Sandbox, _ *Conn, r request) resp.Value {
	if options := r.args[1:]; len(options) > 1 || len(options) == 1 && command.Option(options[0]) != "SCHEDULE" {
		return errSyntax
	}
	if r.queued { // a snapshot must not have half of a transaction
		s.Server.snapshots.scheduled = nextCron(s.Now())
		return resp.Status("Background saving scheduled")
	}
	s.Server.snapshots.save()
	return resp.Status("Background saving started")
}

func lastSave(s *Sandbox, _ *Conn, _ request) resp.Value {
	return resp.Int(s.Server.snapshots.savedAt / 1000)
}

// acks are the places that have a client's writes.
type acks struct{ disks, replicas int64 }

func isWait(spec *command.Spec) bool { return spec.Name == "WAIT" || spec.Name == "WAITAOF" }

// waitForAcks is WAIT or WAITAOF without the wait. Both are about the writes of the connection that sends them, and no other's.
func waitForAcks(s *Sandbox, _ *Conn, r request) resp.Value {
	wanted, _, refusal := parseWait(&s.clock, r.args)
	v, written := &s.Server, r.conn.written
	var have acks
	switch {
	case refusal.IsError():
		return refusal
	case r.spec.Name == "WAIT":
		if v.replica.connected() && v.replica.offset >= written {
			have.replicas = 1
		}
		return resp.Int(have.replicas)
	case wanted.disks > 0 && v.file == nil:
		return resp.Error("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.")
	}
	if v.file != nil && v.file.reported >= written {
		have.disks = 1
	}
	if p := v.replica; p.connected() && p.file != nil && p.knownSynced() >= written {
		have.replicas = 1
	}
	return resp.Array(resp.Int(have.disks), resp.Int(have.replicas))
}

// hasEnough reports whether a reply of waitForAcks ends the wait.
func hasEnough(c *clock, r request, reply resp.Value) bool {
	wanted, _, _ := parseWait(c, r.args)
	if reply.Kind == resp.KindArray {
		return reply.At(0).Int >= wanted.disks && reply.At(1).Int >= wanted.replicas
	}
	return reply.IsError() || reply.Int >= wanted.replicas
}

func parseWait(c *clock, args []string) (wanted acks, timeout int64, refusal resp.Value) {
	first, ok := command.Int(args[1])
	switch {
	case !ok:
		return wanted, 0, errInteger
	case args[0] == "WAIT":
		wanted.replicas = int64(int32(first)) // Redis keeps only 32 bits of the count
	case first != 0 && first != 1:
		return wanted, 0, resp.Error("ERR value is out of range, value must between 0 and 1")
	default:
		if wanted.replicas, ok = command.Int(args[2]); !ok || wanted.replicas < 0 {
			return wanted, 0, resp.Error("ERR value is out of range, must be positive")
		}
		wanted.disks = first
	}
	switch timeout, ok = command.Int(args[len(args)-1]); {
	case !ok:
		return wanted, 0, resp.Error("ERR timeout is not an integer or out of range")
	case timeout < 0:
		return wanted, 0, resp.Error("ERR timeout is negative")
	case timeout > c.remaining():
		return wanted, 0, resp.Error("ERR timeout is out of range")
	}
	return wanted, timeout, resp.Nil
}

// The replica's address, as ROLE and INFO give it.
const replicaHost, replicaPort = "127.0.0.1", "6380"

func role(s *Sandbox, _ *Conn, _ request) resp.Value {
	var replicas []resp.Value
	if r := s.Server.replica; r.connected() {
		replicas = append(replicas, resp.Bulks(replicaHost, replicaPort, strconv.FormatInt(r.offset, 10)))
	}
	return resp.Array(resp.Bulk("master"), resp.Int(s.Server.offset), resp.Array(replicas...))
}

func persistenceInfo(v *Server) string {
	enabled := 0
	if v.file != nil {
		enabled = 1
	}
	return fmt.Sprintf("loading:0 rdb_changes_since_last_save:%d rdb_bgsave_in_progress:0 rdb_last_save_time:%d rdb_last_bgsave_status:ok rdb_saves:%d "+
		"aof_enabled:%d aof_last_write_status:ok", v.snapshots.changes(), v.snapshots.savedAt/1000, v.snapshots.count, enabled)
}

func replicationInfo(v *Server) string {
	connected, good, replica := 0, "", ""
	if r := v.replica; r.connected() {
		connected = 1
		replica = fmt.Sprintf("slave0:ip=%s,port=%s,state=online,offset=%d,lag=%d", replicaHost, replicaPort, r.offset, r.silence()/1000)
	}
	if v.settings.needsReplicas() {
		good = fmt.Sprint("min_slaves_good_slaves:", v.goodReplicas())
	}
	return fmt.Sprintf("role:master connected_slaves:%d %s %s master_repl_offset:%d", connected, good, replica, v.offset)
}

// memoryInfo counts the data as the limit on it does. A server that is full has reached that limit, whatever it holds.
func memoryInfo(s *Sandbox) string {
	s.meter.measure()
	used := s.db.keys.bytes
	if lacking(&s.Server)&needsMemory != 0 {
		used = max(used, MaxBytes)
	}
	return fmt.Sprintf("used_memory:%d maxmemory:%d maxmemory_policy:%s", used, MaxBytes, s.Server.settings.MaxmemoryPolicy)
}
