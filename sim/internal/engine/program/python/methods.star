# The methods of r, with redis-py's names and parameters. Each returns its
# command. The first word also picks the reply's shape in shapes.star.

def _option(word, value):
    return [] if value == None else [word, value]

def _flag(word, on):
    return [word] if on else []

def _many(first, rest = ()):
    return (list(first) if type(first) in ("list", "tuple") else [first]) + list(rest)

def _dict(what, value):
    if type(value) != "dict" or not value:
        fail("%s must be a dict with at least one item" % what)
    return value

def _pairs(what, value):
    return [part for pair in _dict(what, value).items() for part in pair]

def _streams(streams):
    return ["STREAMS"] + _dict("streams", streams).keys() + streams.values()

def _trim(maxlen, minid, approximate, limit):
    if maxlen != None and minid != None:
        fail("give maxlen or minid, not both")
    words = _option("MAXLEN", maxlen) + _option("MINID", minid)
    if words and approximate:
        words.insert(1, "~")
    return words + _option("LIMIT", limit)

def execute_command(command, *args):
    return [command] + list(args)

def eval(script, numkeys, *keys_and_args):
    return ["EVAL", script, numkeys] + list(keys_and_args)

def evalsha(sha, numkeys, *keys_and_args):
    return ["EVALSHA", sha, numkeys] + list(keys_and_args)

def script_load(script):
    return ["SCRIPT LOAD", script]

def wait(num_replicas, timeout):
    return ["WAIT", num_replicas, timeout]

def waitaof(num_local, num_replicas, timeout):
    return ["WAITAOF", num_local, num_replicas, timeout]

def ping():
    return ["PING"]

def time():
    return ["TIME"]

def publish(channel, message):
    return ["PUBLISH", channel, message]

def watch(*names):
    return ["WATCH"] + list(names)

def unwatch():
    return ["UNWATCH"]

# Streams

def xadd(name, fields, id = "*", maxlen = None, approximate = True, nomkstream = False, minid = None, limit = None):
    options = _flag("NOMKSTREAM", nomkstream) + _trim(maxlen, minid, approximate, limit)
    return ["XADD", name] + options + [id] + _pairs("fields", fields)

def xtrim(name, maxlen = None, approximate = True, minid = None, limit = None):
    return ["XTRIM", name] + _trim(maxlen, minid, approximate, limit)

def xdel(name, *ids):
    return ["XDEL", name] + list(ids)

def xlen(name):
    return ["XLEN", name]

def xrange(name, min = "-", max = "+", count = None):
    return ["XRANGE", name, min, max] + _option("COUNT", count)

def xrevrange(name, max = "+", min = "-", count = None):
    return ["XREVRANGE", name, max, min] + _option("COUNT", count)

def xread(streams, count = None, block = None):
    return ["XREAD"] + _option("BLOCK", block) + _option("COUNT", count) + _streams(streams)

def xreadgroup(groupname, consumername, streams, count = None, block = None, noack = False):
    options = _option("COUNT", count) + _option("BLOCK", block) + _flag("NOACK", noack)
    return ["XREADGROUP", "GROUP", groupname, consumername] + options + _streams(streams)

def xack(name, groupname, *ids):
    return ["XACK", name, groupname] + list(ids)

def xpending(name, groupname):
    return ["XPENDING", name, groupname]

def xpending_range(name, groupname, min, max, count, consumername = None, idle = None):
    owner = [consumername] if consumername else []
    return ["XPENDING", name, groupname] + _option("IDLE", idle) + [min, max, count] + owner

def xclaim(name, groupname, consumername, min_idle_time, message_ids, idle = None, time = None, retrycount = None, force = False, justid = False):
    if type(message_ids) not in ("list", "tuple") or not message_ids:
        fail("message_ids must be a list with at least one ID")
    options = _option("IDLE", idle) + _option("TIME", time) + _option("RETRYCOUNT", retrycount)
    flags = _flag("FORCE", force) + _flag("JUSTID", justid)
    return ["XCLAIM", name, groupname, consumername, min_idle_time] + list(message_ids) + options + flags

def xautoclaim(name, groupname, consumername, min_idle_time, start_id = "0-0", count = None, justid = False):
    options = _option("COUNT", count) + _flag("JUSTID", justid)
    return ["XAUTOCLAIM", name, groupname, consumername, min_idle_time, start_id] + options

def xgroup_create(name, groupname, id = "$", mkstream = False, entries_read = None):
    return ["XGROUP CREATE", name, groupname, id] + _flag("MKSTREAM", mkstream) + _option("ENTRIESREAD", entries_read)

def xgroup_setid(name, groupname, id, entries_read = None):
    return ["XGROUP SETID", name, groupname, id] + _option("ENTRIESREAD", entries_read)

def xgroup_destroy(name, groupname):
    return ["XGROUP DESTROY", name, groupname]

def xgroup_createconsumer(name, groupname, consumername):
    return ["XGROUP CREATECONSUMER", name, groupname, consumername]

def xgroup_delconsumer(name, groupname, consumername):
    return ["XGROUP DELCONSUMER", name, groupname, consumername]

def xinfo_stream(name):
    return ["XINFO STREAM", name]

def xinfo_groups(name):
    return ["XINFO GROUPS", name]

def xinfo_consumers(name, groupname):
    return ["XINFO CONSUMERS", name, groupname]

# Lists

def lpush(name, *values):
    return ["LPUSH", name] + list(values)

def rpush(name, *values):
    return ["RPUSH", name] + list(values)

def lpushx(name, *values):
    return ["LPUSHX", name] + list(values)

def rpushx(name, *values):
    return ["RPUSHX", name] + list(values)

def linsert(name, where, refvalue, value):
    return ["LINSERT", name, where, refvalue, value]

def lset(name, index, value):
    return ["LSET", name, index, value]

def lpos(name, value, rank = None, count = None, maxlen = None):
    return ["LPOS", name, value] + _option("RANK", rank) + _option("COUNT", count) + _option("MAXLEN", maxlen)

def lpop(name, count = None):
    return ["LPOP", name] + ([] if count == None else [count])

def rpop(name, count = None):
    return ["RPOP", name] + ([] if count == None else [count])

def blpop(keys, timeout = 0):
    return ["BLPOP"] + _many(keys) + [timeout or 0]

def brpop(keys, timeout = 0):
    return ["BRPOP"] + _many(keys) + [timeout or 0]

def lmove(first_list, second_list, src = "LEFT", dest = "RIGHT"):
    return ["LMOVE", first_list, second_list, src, dest]

def blmove(first_list, second_list, timeout, src = "LEFT", dest = "RIGHT"):
    return ["BLMOVE", first_list, second_list, src, dest, timeout]

def rpoplpush(src, dst):
    return ["RPOPLPUSH", src, dst]

def brpoplpush(src, dst, timeout = 0):
    return ["BRPOPLPUSH", src, dst, timeout or 0]

def llen(name):
    return ["LLEN", name]

def lindex(name, index):
    return ["LINDEX", name, index]

def lrange(name, start, end):
    return ["LRANGE", name, start, end]

def lrem(name, count, value):
    return ["LREM", name, count, value]

def ltrim(name, start, end):
    return ["LTRIM", name, start, end]

# Strings and keys

def get(name):
    return ["GET", name]

def mget(keys, *args):
    return ["MGET"] + _many(keys, args)

def set(name, value, ex = None, px = None, nx = False, xx = False, keepttl = False, get = False, exat = None, pxat = None):
    expiry = _option("EX", ex) + _option("PX", px) + _option("EXAT", exat) + _option("PXAT", pxat)
    return ["SET", name, value] + _flag("NX", nx) + _flag("XX", xx) + _flag("GET", get) + expiry + _flag("KEEPTTL", keepttl)

def setnx(name, value):
    return ["SETNX", name, value]

def setex(name, time, value):
    return ["SETEX", name, time, value]

def psetex(name, time_ms, value):
    return ["PSETEX", name, time_ms, value]

def mset(mapping):
    return ["MSET"] + _pairs("mapping", mapping)

def getset(name, value):
    return ["GETSET", name, value]

def append(key, value):
    return ["APPEND", key, value]

def strlen(name):
    return ["STRLEN", name]

def getdel(name):
    return ["GETDEL", name]

def incrby(name, amount = 1):
    return ["INCRBY", name, amount]

def decrby(name, amount = 1):
    return ["DECRBY", name, amount]

def incr(name, amount = 1):
    return incrby(name, amount)

def decr(name, amount = 1):
    return decrby(name, amount)

def delete(*names):
    return ["DEL"] + list(names)

def exists(*names):
    return ["EXISTS"] + list(names)

def expire(name, time):
    return ["EXPIRE", name, time]

def pexpire(name, time):
    return ["PEXPIRE", name, time]

def persist(name):
    return ["PERSIST", name]

def pttl(name):
    return ["PTTL", name]

def ttl(name):
    return ["TTL", name]

# Hashes and sets

def hset(name, key = None, value = None, mapping = None):
    return ["HSET", name] + _option(key, value) + (_pairs("mapping", mapping) if mapping else [])

def hget(name, key):
    return ["HGET", name, key]

def hsetnx(name, key, value):
    return ["HSETNX", name, key, value]

def hexists(name, key):
    return ["HEXISTS", name, key]

def hgetall(name):
    return ["HGETALL", name]

def hincrby(name, key, amount = 1):
    return ["HINCRBY", name, key, amount]

def hdel(name, *keys):
    return ["HDEL", name] + list(keys)

def sadd(name, *values):
    return ["SADD", name] + list(values)

def srem(name, *values):
    return ["SREM", name] + list(values)

def scard(name):
    return ["SCARD", name]

def sismember(name, value):
    return ["SISMEMBER", name, value]
