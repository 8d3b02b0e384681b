package cause_test

import (
	"slices"
	"strings"

	"github.com/acklab/acklab/sim/internal/engine/cause"
)

// Set-ups.
const (
	inStream = "XADD q * order order-1"
	inGroup  = "XGROUP CREATE q g 0 MKSTREAM; " + inStream
	inList   = "RPUSH q order-1"
	another  = "; XADD q * order order-2"
	empty    = "XGROUP CREATE q g 0 MKSTREAM"
)

// Parts of programs. Those that end in a colon take statements on the same line.
const (
	read  = `r.xreadgroup("g", me, {"q": ">"}, count=1, block=60000)`
	reads = "while True:\n  for _, batch in " + read + ":\n    for id, f in batch:"
	// claims has the same loop for idle entries and new ones. Its statements are on line 3.
	claims = "while True:\n" + `  for id, f in r.xautoclaim("q", "g", me, 60000)[1] or (` + read + " or [[0, []]])[0][1]:\n   "
	moves  = "while True:\n" + `  m = r.blmove("q", "busy", 60)` + "\n  if m:"
	pops   = "while True:\n" + `  m = r.blpop("q", 60)` + "\n  if m:"

	do      = ` work(f["order"], key=f["order"])`
	ack     = ` r.xack("q", "g", id)`
	correct = claims + " if" + do + ":" + ack
	late    = "sleep(5)\n" + correct
)

var examples = slices.Concat(losses, standstills, obstacles, duplicates, deadLetters, envelopes, serverFailures)

var losses = []example{
	{kind: cause.AckedEarly, worker: claims + ack + ";" + do, story: "acknowledged by worker's XACK at line 3", advice: "Send XACK only after"},
	{kind: cause.AckedEarly, worker: claims + ` r.execute_command("XACKDEL", "q", "g", "IDS", 1, id);` + do,
		story: "acknowledged by worker's XACKDEL at line 3", advice: "Send XACKDEL only after"},
	{kind: cause.AckedAsSeen, worker: claims + ` if r.sadd("seen", id): work(f["order"])` + "\n   " + ack, story: "its mark in seen", advice: "Write seen after the work"},
	{kind: cause.AckedAsSkipped, setup: inGroup + another, worker: claims + ` work(f["order"], key="same");` + ack, story: "the key same", advice: "key of its own"},
	{kind: cause.AckedByOthers, worker: late, biller: correct, story: "biller's XACK", advice: "a group of its own"},
	{kind: cause.DroppedOnFailure, job: "fails: {order-1: 1}", worker: claims + do + ";" + ack, story: "XACK at line 3", advice: "Check what the work returns"},
	{kind: cause.UnnamedLetter, job: "fails: [order-1]", worker: claims + do + `; r.xadd("dlq", {"why": "failed"});` + ack, story: "no entry of dlq", advice: "message's name"},
	{kind: cause.MovedInTwoSteps, setup: empty + "; ZADD later 0 order-1", worker: correct,
		helper: `accept("order-1")` + "\n" + `r.execute_command("ZADD", "later", 1, "order-1")` + "\n" + `r.execute_command("ZREM", "later", "order-1")`,
		story:  "taken from later by helper's ZREM", advice: "send ZREM after that"},
	{kind: cause.MovedInTwoSteps, setup: inList, worker: `r.lmove("q", "busy")`, second: `r.lrem("busy", 1, "order-1")`,
		story: "taken from busy by second's LREM", advice: "send LREM after that"},
	{kind: cause.AddIgnored, only: "lost-request:w1:L3:XADD:1", job: "fails: [order-1]", worker: claims + do + `; attempt(r.xadd, "dlq", f);` + ack,
		story: "XADD at line 3, which was to add it to dlq", advice: "Send XACK only if XADD has succeeded"},
	{kind: cause.AckedEarly, setup: empty, worker: claims + ack, helper: `db.put("outbox", "order-1"); accept("order-1"); r.xadd("q", {"order": "order-1"})` +
		`; r.ping(); r.ping(); db.delete("outbox", "order-1")`, story: "acknowledged by worker's XACK", advice: "Send XACK only after"},
	{kind: cause.ReadWithNoAck, worker: `r.xreadgroup("g", me, {"q": ">"}, noack=True)`, story: "NOACK by worker's XREADGROUP", advice: "without NOACK"},
	{kind: cause.Popped, setup: inList, worker: pops + " work(m[1])", story: "popped from q by worker's BLPOP", advice: "BLMOVE"},
	{kind: cause.Popped, setup: "PING", worker: pops + " pass", helper: `sleep(1); r.rpush("q", "order-1")`, story: "popped from q by worker's BLPOP", advice: "BLMOVE"},
	{kind: cause.Removed, setup: inList, worker: moves + ` r.lrem("busy", 1, m); work(m)`, story: "removed from busy by worker's LREM", advice: "Send LREM only after"},
	{kind: cause.DeletedByOthers, setup: inGroup + "; XGROUP CREATE q billing 0", worker: late,
		biller: `id, f = r.xreadgroup("billing", me, {"q": ">"})[0][1][0]` + "\n" + `work(f["order"]); r.xack("q", "billing", id); r.xdel("q", id)`,
		story:  "deleted from q by biller's XDEL", advice: "XDEL takes an entry from every group"},
	{kind: cause.Trimmed, worker: late, helper: `r.xtrim("q", 0, False)`, story: "trimmed from q by helper's XTRIM", advice: "Have XTRIM trim only"},
	{kind: cause.KeyDeleted, setup: inList, worker: "sleep(5)\n" + pops + " work(m[1])", helper: `r.delete("q")`, story: "the key q, which helper's DEL", advice: "Keep q"},
	{kind: cause.KeyExpired, setup: inList + "; EXPIRE q 1", worker: "sleep(5)\n" + pops + " work(m[1])", story: "the key q, which expired", advice: "Do not give q an expiry"},
	{kind: cause.ConsumerDeleted, worker: read + "\n" + `r.xgroup_delconsumer("q", "g", me)`, story: "XGROUP DELCONSUMER at line 2", advice: "Claim a consumer's entries first"},
	{kind: cause.GroupSkipped, setup: inStream, worker: `attempt(r.xgroup_create, "q", "g", "$")` + "\n" + correct, story: "XGROUP CREATE at line 1 put its group at $", advice: "at 0"},
	{kind: cause.ReadFromLatest, setup: inStream, worker: `while True: r.xread({"q": "$"}, block=60000)`, story: "XREAD at line 1 read q from $", advice: "Start at 0"},
	{kind: cause.PlaceSavedEarly, setup: inStream, worker: `while True:
  for _, batch in r.xread({"q": r.get("place") or "0"}, block=60000):
    for id, f in batch: r.set("place", id);` + do, story: "SET at line 3 saved the ID of order-1 in place", advice: "Write place only after"},
	{kind: cause.ReadPast, setup: inStream, worker: `r.xread({"q": "0"})`, story: "XREAD at line 1 moved past order-1 in q"},
	{kind: cause.Unheard, setup: "PUBLISH q order-1", worker: "sleep(1)", story: "nobody was subscribed to q", advice: "Pub/Sub keeps nothing"},
	{kind: cause.HeardOnce, setup: "PING", worker: "p = r.pubsub()\np.subscribe('q')\nfor m in p.listen(): pass", helper: "sleep(1)\nr.publish('q', 'order-1')",
		story: "published to q by helper's PUBLISH", advice: "sends a message once"},
	{kind: cause.NeverAdded, setup: empty, worker: correct, helper: `accept("order-1")`, story: "accepted by helper's accept at line 1, and never added to q", advice: "relay"},
	{kind: cause.IDReused, setup: empty + "; XADD q IDMP shop 1 * order order-1; XADD q IDMP shop 1 * order order-2", worker: correct,
		story: "XADD was answered with success and added nothing for order-2", advice: "IDMP ID"},
	{kind: cause.LeftElsewhere, job: "fails: {order-1: 1}", worker: claims + " if not" + do + `: r.rpush("later", f["order"])` + "\n   " + ack, story: "left in later", advice: "look at later"},
	{kind: cause.LeftInTable, setup: empty, worker: correct, helper: `db.put("outbox", "order-1"); accept("order-1")`, story: "left in the table outbox", advice: "relay read outbox"},
}

var standstills = []example{
	{kind: cause.NeverClaimed, worker: reads + do + ";" + ack, story: "XREADGROUP at line 2, and stayed pending", advice: "XAUTOCLAIM"},
	{kind: cause.BacklogUnread, sameName: true, worker: reads + do + ";" + ack, story: "XREADGROUP at line 2, and stayed pending", advice: "your own backlog"},
	{kind: cause.BacklogOfOthers, worker: `r.xreadgroup("g", me, {"q": "0"})` + "\n" + reads + do + ";" + ack, story: "XREADGROUP at line 1 reads only its own", advice: "Keep the consumer's name"},
	{kind: cause.ClaimsStopped, worker: `r.xautoclaim("q", "g", me, 60000)` + "\n" + reads + do + ";" + ack, story: "XAUTOCLAIM at line 1", advice: "Keep sending XAUTOCLAIM"},
	{kind: cause.Starved, job: "fails: {order-1: 1}", worker: reads + "\n      if" + do + ":" + ack,
		traffic: `for n in range(2, 100000): r.xadd("q", {"order": "order-%d" % n}); sleep(30)`, story: "nobody claimed", advice: "a schedule of their own"},
	{kind: cause.ClaimsMissIt, worker: read + "\n" + `while True: r.xautoclaim("q", "g", me, 60000, "9999999999999-0"); sleep(60)`, story: "XAUTOCLAIM at line 2 was sent again and again"},
	{kind: cause.NeverAcked, worker: reads + do, story: "never acknowledged in q", advice: "Send XACK"},
	{kind: cause.AckMissed, worker: reads + do + `; r.xack("q", "other", id)`, story: "XACK at line 3 acknowledged nothing", advice: "XACK answers 0"},
	{kind: cause.PendingDeleted, worker: reads + ` r.xdel("q", id)`, story: "XDEL at line 3 has deleted its entry", advice: "Send XDEL only"},
	{kind: cause.LeftInList, setup: inList, worker: moves + ` work(m); r.lrem("busy", 1, m)`, story: "moved to busy by worker's BLMOVE", advice: "LRANGE"},
	{kind: cause.NeverPutBack, setup: inList, worker: `r.lmove("q", "busy")` + "\n" + `while True: r.lrange("busy", 0, -1); sleep(60)`,
		story: "LRANGE at line 2 kept looking", advice: "out of busy"},
	{kind: cause.NeverWorked, worker: claims + " pass", story: "last by worker's XAUTOCLAIM at line 2, and email was never tried"},
	{kind: cause.NeverAcked, worker: reads + do + `; r.xdel("q", id)`, story: "never acknowledged in q", advice: "Send XACK"},
	{kind: cause.LetteredInVain, job: "fails: [order-1]", worker: claims + do + `; r.xadd("dlq", f, maxlen=1, approximate=False)`, story: "added to dlq by worker's XADD", advice: "only a copy"},
	{kind: cause.NeverRemoved, setup: inList, worker: moves + " work(m)", story: "never removed from busy", advice: "Send LREM"},
	{kind: cause.KeepsComing, worker: correct, helper: `while True: r.xadd("q", {"order": "order-1"}); sleep(5)`, story: "last by helper's XADD at line 1", advice: "Once XADD has added"},
	{kind: cause.KeepsRedone, setup: inList, worker: `while True: work(r.lindex("q", 0), key="k")`, story: "work at line 1 has been called for it", advice: "remove the message"},
	{kind: cause.NeverSetAside, job: "fails: [order-1]", worker: correct, story: "never set aside", advice: "dead-letter queue"},
}

var obstacles = []example{
	{kind: cause.LockNeverExpires, setup: inList, worker: `while True:
  m = r.lindex("q", 0)
  if m and r.set("lock", me, nx=True): work(m, key=m); r.lrem("q", 1, m); r.delete("lock")
  sleep(60)`, story: "SET at line 3 keeps finding lock taken", advice: "SET lock … NX PX"},
	{kind: cause.NoGroup, setup: inStream, worker: `while True: attempt(r.xreadgroup, "g", me, {"q": ">"}); sleep(60)`, story: "NOGROUP for q", advice: "XGROUP CREATE"},
	{kind: cause.KeepsRefused, worker: `while True: attempt(r.lpop, "q"); sleep(60)`, story: "LPOP at line 1 on q keeps getting WRONGTYPE"},
	{kind: cause.ReadsOtherKey, setup: inList, worker: `while True: r.blpop("other", 60)`, story: "BLPOP at line 1 kept reading other", advice: "keeps reading q"},
	{kind: cause.ReadsOldOnly, worker: `while True: r.xreadgroup("g", me, {"q": "0"}); sleep(60)`, story: "XREADGROUP at line 1 kept reading its own backlog", advice: "Read with >"},
	{kind: cause.KeepsAsking, setup: inList, worker: `while True: r.get("go"); sleep(60)`, story: "GET at line 1 kept asking for go"},
	{kind: cause.WorkersEnded, worker: "r.ping()", story: "every worker for email has ended", advice: "keep reading"},
	{kind: cause.CrashLoop, setup: inStream, worker: `r.xgroup_create("q", "g", "0")` + "\n" + correct, story: "BUSYGROUP", advice: "Ignore BUSYGROUP"},
	{kind: cause.CrashLoop, worker: `if not r.setnx("started", 1): r.lpop("q")` + "\n" + correct, story: "WRONGTYPE", advice: "start cleanly"},
	{kind: cause.AlwaysCrashes, worker: `r.lpop("q")`, story: "WRONGTYPE"},
}

var duplicates = []example{
	{kind: cause.NoKey, worker: claims + ` work(f["order"]);` + ack, story: "XAUTOCLAIM at line 2", advice: "idempotency key"},
	{kind: cause.KeyChanged, worker: claims + ` work(f["order"], key=me);` + ack, story: "with the key worker and then", advice: "the same on every attempt"},
	{kind: cause.AddedTwice, setup: inGroup + "; " + inStream, worker: claims + ` work(f["order"], key=id);` + ack, story: "added again by the scenario's XADD", advice: "such as its name"},
	{kind: cause.EachReader, setup: inStream, worker: `r.xread({"q": "0"}); work("order-1")`, second: `r.xread({"q": "0"}); work("order-1")`,
		story: "second's XREAD at line 1 was given it too", advice: "one consumer group"},
}

var deadLetters = []example{
	{kind: cause.GivenUpUntried, worker: claims + ` r.xadd("dlq", f);` + ack, story: "dead-lettered by worker's XADD", advice: "only after the work has failed"},
	{kind: cause.GivenUpEarly, job: "fails: {order-1: 1}", worker: claims + " if not" + do + `: r.xadd("dlq", f)` + "\n   " + ack, story: "dead-lettered by worker's XADD", advice: "a few times"},
}

var envelopes = []example{
	{kind: cause.NameRemains, produced: true, setup: "RPUSH jobs job:order-1", worker: `r.lmove("jobs", "active")`, story: "whose name is still in active"},
	{kind: cause.NameGone, produced: true, setup: "RPUSH jobs job:order-1", worker: `r.lpop("jobs")`, story: "no longer anywhere", advice: "acknowledges late"},
	{kind: cause.NotDone, produced: true, setup: "RPUSH jobs b3JkZXItMQ", worker: `r.lpop("jobs")`, story: "email was not performed for order-1"},
}

const (
	// patient gets through any error, and begins only once a fault at 0 has passed.
	patient = "def serve():\n  " + `for id, f in r.xautoclaim("q", "g", me, 60000)[1] or (` + read + " or [[0, []]])[0][1]:\n   " + do + ";" + ack +
		"\nsleep(20)\nwhile True:\n  attempt(serve); sleep(60)"
	adds = `r.xadd("q", {"order": "order-1"})`
	sets = `r.set("k", 1)`
)

var serverFailures = []example{
	{kind: cause.Unsaved, explore: "faults: crash", only: "crash:a1:L1:XADD:1", setup: empty, worker: patient, helper: adds,
		story: "Redis crashed after helper's line 1 (XADD): order-1 was only in Redis's memory, and went with the crash", advice: "Set appendonly to yes"},
	{kind: cause.Unsynced, server: "appendonly: yes, appendfsync: no", explore: "faults: power-cut", only: "power-cut:a1:L1:XADD:1",
		setup: empty, worker: patient, helper: adds, story: "went with the power cut", advice: "with appendfsync no"},
	{kind: cause.NotAwaited, server: "appendonly: yes", explore: "faults: power-cut", only: "power-cut:a1:L1:XADD:1",
		setup: empty, worker: patient, helper: adds, story: "added by helper's XADD at line 1, and went with the power cut", advice: "Follow XADD with WAITAOF 1 0"},
	{kind: cause.NotAwaited, server: "replicas: 1", explore: "faults: failover", only: "failover:a1:L1:XADD:1",
		setup: empty, worker: patient, helper: adds, story: "went with the failover", advice: "Follow XADD with WAIT 1"},
	{kind: cause.Unreplicated, server: "replicas: 1", explore: "faults: failover, traffic: traffic", only: "failover:a1:L1:SET:1",
		setup: empty, worker: patient, helper: "r.ping(); r.ping(); " + sets, traffic: adds, story: "had not reached the replica", advice: "WAIT"},
	{kind: cause.Evicted, server: "maxmemory-policy: allkeys-lru", explore: "faults: evict", only: "evict:a1:L1:SET:1",
		worker: patient, helper: sets, story: "went with the key q, which Redis evicted", advice: "under maxmemory-policy allkeys-lru"},
	{kind: cause.AddRefused, explore: "faults: full", only: "full:w1:L3:work:1", job: "fails: [order-1]",
		worker: claims + do + `; attempt(r.xadd, "dlq", f);` + ack, story: "Redis had answered OOM to worker's XADD at line 3", advice: "only if XADD has succeeded"},
	{kind: cause.ScriptForgotten, explore: "faults: restart", only: "restart:a1:L1:SET:1", helper: "sleep(1); " + sets,
		worker: `sha = r.script_load("return redis.call('XACK', 'q', 'g', ARGV[1])")` + "\n" + strings.Replace(patient, ack, " r.evalsha(sha, 0, id)", 1),
		story:  "keeps getting NOSCRIPT after the restart", advice: "send the script again"},
	{kind: cause.DidNotSurvive, explore: "faults: restart, must_survive: true", only: "restart:w1:L2:XREADGROUP:1", worker: correct,
		story: "nothing restarts it: the connection was lost", advice: "Catch the errors"},
}
