# This is both Starlark and Python. It gives each parameter of each method, and
# leaves out each one that has a default.

def show(value):
    print(repr(value))

# redis-py rewords errors, so only the code is compared.
def refused(code, function, *args):
    value, error = attempt(function, *args)
    show((value, code in error))

show(r.ping())
show(r.time())

# Streams

show(r.xadd("s", {"a": 1, "b": 2.5}))
show(r.xadd("s", {"text": "é \"quoted\""}, id = "1700000000000-5"))
show(r.xadd("s", {"n": 3}, maxlen = 100))
show(r.xadd("s", {"n": 4}, maxlen = 100, approximate = False))
show(r.xadd("s", {"n": 5}, minid = 1, limit = 10, nomkstream = True))
show(r.xadd("none", {"n": 1}, nomkstream = True))
show(r.xadd("t", {"n": 1}))
show(r.xlen("s"))
show(r.xrange("s"))
show(r.xrange("s", min = "(1700000000000-0", max = "1700000000000-7", count = 2))
show(r.xrange("none"))
show(r.xrevrange("s"))
show(r.xrevrange("s", max = "1700000000000-7", min = 0, count = 1))
show(r.xread({"s": 0, "none": 0, "t": 0}))
show(r.xread({"s": 0}, count = 1, block = 10))
show(r.xread({"s": "$"}, block = 10))

show(r.xgroup_create("s", "g", id = 0))
show(r.xgroup_create("s", "late"))
show(r.xgroup_create("empty", "g", mkstream = True, entries_read = 0))
refused("BUSYGROUP", r.xgroup_create, "s", "g")
show(r.xgroup_setid("s", "late", 0))
show(r.xgroup_setid("s", "late", "1700000000000-5", entries_read = 2))
show(r.xgroup_createconsumer("s", "g", "idle"))
show(r.xgroup_createconsumer("s", "g", "idle"))
show(r.xpending("s", "g"))
show(r.xreadgroup("g", "a", {"s": ">"}, count = 3, block = 10))
show(r.xreadgroup("g", "b", {"s": ">"}))
show(r.xreadgroup("g", "b", {"s": ">"}, block = 500))
show(r.xreadgroup("g", "idle", {"s": 0}))
show(r.xreadgroup("late", "a", {"s": ">"}, noack = True))
refused("NOGROUP", r.xreadgroup, "none", "a", {"s": ">"})
show(r.xdel("s", "1700000000000-5", "9-9"))
show(r.xreadgroup("g", "a", {"s": 0}))
show(r.xpending("s", "g"))
show(r.xpending_range("s", "g", "-", "+", 10))
show(r.xpending_range("s", "g", min = "-", max = "+", count = 10, consumername = "b", idle = 100))
show(r.xpending_range("s", "g", "-", "+", 10, idle = 0))
show(r.xpending_range("s", "late", "-", "+", 10))

first = "1700000000000-0"
show(r.xclaim("s", "g", "b", 0, [first]))
show(r.xclaim("s", "g", "b", 9999, [first]))
show(r.xclaim("s", "g", "a", min_idle_time = 0, message_ids = (first,), idle = 5, retrycount = 7, justid = True))
show(r.xclaim("s", "late", "a", 0, [first], time = 1700000000000, force = True))
show(r.xautoclaim("s", "g", "c", 0, count = 2))
show(r.xautoclaim("s", "g", "c", 9999))
show(r.xautoclaim("s", "g", "c", 0, start_id = "1700000000000-6", justid = True))
show(r.xack("s", "g", first, "9-9"))
show(r.xinfo_stream("s"))
show(r.xinfo_stream("empty"))
show(r.xinfo_groups("s"))
show(r.xinfo_consumers("s", "g"))
show(r.xgroup_delconsumer("s", "g", "c"))
show(r.xgroup_destroy("s", "late"))
show(r.xgroup_destroy("s", "late"))
show(r.xtrim("s", maxlen = 3))
show(r.xtrim("s", maxlen = 3, approximate = False))
show(r.xtrim("s", minid = "1700000000001", limit = 100))

# Lists

show(r.rpush("l", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o"))
show(r.lpush("l", 1, 2))
show(r.lpop("l"))
show(r.lpop("l", count = 2))
show(r.lpop("none", 2))
show(r.rpop("l"))
show(r.rpop("l", count = 1))
show(r.blpop("l"))
show(r.blpop(["none", "other"], timeout = 0.5))
show(r.brpop(["none", "l"]))
show(r.brpop("none", timeout = 1))
show(r.lmove("l", "m"))
show(r.lmove("l", "m", src = "RIGHT", dest = "LEFT"))
show(r.blmove("l", "m", 0))
show(r.blmove("none", "m", timeout = 1, src = "RIGHT", dest = "LEFT"))
show(r.rpoplpush("l", "m"))
show(r.brpoplpush("l", "m"))
show(r.brpoplpush("none", "m", timeout = 1))
show(r.llen("l"))
show(r.lindex("l", -1))
show([r.rpushx("x", 1), r.rpush("x", 1), r.lpushx("x", 2, 3), r.rpushx("x", 2), r.linsert("x", "BEFORE", 1, 2), r.lset("x", 0, 4)])
show([r.lpos("x", 2), r.lpos("x", 9), r.lpos("x", 2, rank = 2, count = 0, maxlen = 9)])
show(r.lrem("l", 0, "f"))
show(r.ltrim("m", 0, 2))
show(r.lrange("m", 0, -1))

# Strings and keys

show(r.set("k", 1))
show(r.set("k", 2, nx = True))
show(r.set("k", 2, xx = True, ex = 100))
show(r.set("k", 3, keepttl = True, get = True))
show(r.set("new", 3, px = 1500, nx = True, get = True))
show(r.set("at", 1, exat = 1800000000))
show(r.set("at", 1, pxat = 1800000000000))
show(r.get("k"))
show(r.get("none"))
refused("WRONGTYPE", r.get, "s")
show(r.mget("k", "none"))
show(r.mget(["k", "new"]))
show(r.setnx("k", 1))
show(r.setnx("fresh", 1))
show(r.setex("fresh", 10, "v"))
show(r.getdel("fresh"))
show([r.incr("n"), r.incr("n", amount = 2), r.incrby("n"), r.incrby("n", amount = 5)])
show([r.decr("n"), r.decr("n", amount = 2), r.decrby("n"), r.decrby("n", amount = 5)])
show(r.exists("k", "n", "none"))
show([r.expire("n", 10), r.expire("none", 10)])
show([r.ttl("n"), r.ttl("none")])
show([r.pexpire("n", 500), r.pttl("n"), r.persist("n"), r.persist("n"), r.psetex("p", 500, "v")])
show([r.mset({"p": "a", "q": 1}), r.getset("p", "b"), r.append("p", "c"), r.strlen("p")])
show(r.delete("n", "none"))

# Hashes and sets

show(r.hset("h", "a", 1))
show(r.hset("h", mapping = {"b": 2, "c": 3}))
show(r.hset("h", key = "d", value = 4, mapping = {"e": 5}))
show([r.hget("h", "a"), r.hget("h", "none")])
show([r.hincrby("h", "a"), r.hincrby("h", "a", amount = 2)])
show(r.hdel("h", "b", "none"))
show([r.hsetnx("h", "a", 1), r.hexists("h", "a"), r.hexists("h", "none"), r.scard("none")])
show([r.hgetall("h"), r.hgetall("none")])
show(r.sadd("e", 1, 2, 3))
show(r.srem("e", 3, 4))
show([r.sismember("e", 1), r.sismember("e", 3)])

# Any command

show(r.eval("return {KEYS[1], ARGV[1], redis.call('XLEN', KEYS[1])}", 1, "t", "a"))
show(r.evalsha(r.script_load("return ARGV[1]"), 0, "a"))
show([r.wait(0, 0), r.waitaof(0, 0, 0)])
for command in [
    ["ZADD", "z", 1.5, "a"],
    ["ZSCORE", "z", "a"],
    ["ZSCORE", "z", "none"],
    ["HEXISTS", "h", "a"],
    ["LSET", "m", 0, "x"],
    ["MSET", "i", 1, "j", 2],
    ["PEXPIRE", "i", 5000],
    ["PERSIST", "i"],
    ["PSETEX", "i", 5000, "v"],
    ["RENAME", "i", "j"],
    ["SMEMBERS", "e"],
    ["XINFO GROUPS", "s"],
    ["XINFO", "GROUPS", "s"],
    ["xrange", "t", "-", "+"],
    ["XACKDEL", "s", "g", "IDS", 1, "9-9"],
]:
    show(r.execute_command(*command))

# Pipelines

pipe = r.pipeline()
pipe.incr("n").hgetall("h")
pipe.xrange("t")
show(pipe.execute())
show(pipe.execute())
refused("WRONGTYPE", pipe.get("s").incr("n").execute)
show(pipe.incr("n").get("s").execute(raise_on_error = False)[0])
show(r.pipeline(transaction = False).set("k", 1).get("k").execute())

show(pipe.watch("k", "n"))
show(pipe.get("k"))
show(pipe.multi())
show(pipe.set("k", 2).execute())
pipe.watch("k")
show(pipe.unwatch())
pipe.watch("k")
r.set("k", 3)
pipe.multi()
show(attempt(pipe.set("k", 4).execute))

# Pub/Sub

sub = r.pubsub()
show(sub.subscribe("news", "sport"))
show([sub.get_message(timeout = 60), sub.get_message(timeout = None)])
sub.psubscribe(["n*"])
show(sub.get_message(ignore_subscribe_messages = True, timeout = 60))
show(sub.get_message())
show(r.publish("news", 1))
sub.punsubscribe()
sub.unsubscribe("news", "sport")
for message in sub.listen():
    show(message)
show(sub.close())

quiet = r.pubsub(ignore_subscribe_messages = True)
quiet.subscribe("news")
show(quiet.get_message(timeout = 60))
r.publish("news", "hello")
quiet.unsubscribe()
show([message["data"] for message in quiet.listen()])
