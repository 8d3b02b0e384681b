# What redis-py, with decode_responses=True and RESP2, makes of a reply. Each
# function takes the reply and the command. Any other reply is returned as it is.

def _dict(flat):
    return dict(zip(flat[0::2], flat[1::2])) if flat else {}

def _entry(entry):
    return (entry[0], _dict(entry[1])) if entry else (None, None)

def _entries(reply, _ = None):
    return None if reply == None else [_entry(entry) for entry in reply]

def _has(words, option):
    return option in [word.upper() for word in words]

def _read(reply, _):
    return [[stream, _entries(entries)] for stream, entries in reply or []]

def _claim(reply, command):
    return reply if _has(command[5:], "JUSTID") else _entries(reply)

def _autoclaim(reply, command):
    if _has(command[6:], "JUSTID"):
        return reply[1]
    return [reply[0], _entries(reply[1])] + reply[2:]

def _pending(reply, command):
    if len(command) > 3:
        columns = ("message_id", "consumer", "time_since_delivered", "times_delivered")
        return [dict(zip(columns, row)) for row in reply]
    consumers = [{"name": name, "pending": int(count)} for name, count in reply[3] or []]
    return {"pending": reply[0], "min": reply[1], "max": reply[2], "consumers": consumers}

def _stream_info(reply, _):
    info = _dict(reply)
    for end in ("first-entry", "last-entry"):
        if info.get(end):
            info[end] = _entry(info[end])
    return info

def _set(reply, command):
    return reply if _has(command[3:], "GET") else reply and True

def _ok(reply, _):
    return reply == "OK"

def _bool(reply, _):
    return bool(reply)

def _pair(reply, _):
    return tuple(reply) if reply else None

def _dicts(reply, _):
    return [_dict(item) for item in reply]

SHAPES = {
    "BLPOP": _pair,
    "BRPOP": _pair,
    "EXPIRE": _bool,
    "HEXISTS": _bool,
    "HGETALL": lambda reply, _: _dict(reply),
    "LSET": _ok,
    "LTRIM": _ok,
    "MSET": _ok,
    "PERSIST": _bool,
    "PEXPIRE": _bool,
    "PING": lambda reply, _: reply == "PONG",
    "PSETEX": _bool,
    "RENAME": _ok,
    "SET": _set,
    "SETEX": _bool,
    "SETNX": _bool,
    "SMEMBERS": lambda reply, _: set(reply),
    "TIME": lambda reply, _: (int(reply[0]), int(reply[1])),
    "UNWATCH": _ok,
    "WATCH": _ok,
    "XAUTOCLAIM": _autoclaim,
    "XCLAIM": _claim,
    "XGROUP CREATE": _ok,
    "XGROUP DESTROY": _bool,
    "XGROUP SETID": _ok,
    "XINFO CONSUMERS": _dicts,
    "XINFO GROUPS": _dicts,
    "XINFO STREAM": _stream_info,
    "XPENDING": _pending,
    "XRANGE": _entries,
    "XREAD": _read,
    "XREADGROUP": _read,
    "XREVRANGE": _entries,
    "ZSCORE": lambda reply, _: None if reply == None else float(reply),
}
