"""Runs a program under redis-py, and reports on it as JSON.

Usage: python3 redispy.py REDIS_URL PROGRAM
"""

import inspect
import json
import runpy
import sys
from collections.abc import Callable
from typing import Any

import redis
from redis.client import Pipeline, PubSub

printed: list[str] = []
methods: dict[str, dict[str, list[str]]] = {}


class Watched:
    """Stands in for an object, and notes its methods' parameters and which are given."""

    def __init__(self, target: redis.Redis | PubSub) -> None:
        self.target = target

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = getattr(self.target, name)
        signature = inspect.signature(method)
        plain = [p.name for p in signature.parameters.values() if p.kind == p.POSITIONAL_OR_KEYWORD]

        def call(*args: Any, **kwargs: Any) -> Any:
            note = methods.setdefault(name, {"parameters": plain, "given": []})
            note["given"] += signature.bind(*args, **kwargs).arguments
            result = method(*args, **kwargs)
            return Watched(result) if isinstance(result, (Pipeline, PubSub)) else result

        return call


def starlark_repr(value: Any) -> str:
    match value:
        case str():
            return json.dumps(value, ensure_ascii=False)
        case list():
            return f"[{', '.join(map(starlark_repr, value))}]"
        case tuple():
            return f"({', '.join(map(starlark_repr, value))}{',' if len(value) == 1 else ''})"
        case set():
            return f"set({starlark_repr(sorted(value))})"
        case dict():
            items = (f"{starlark_repr(k)}: {starlark_repr(v)}" for k, v in value.items())
            return f"{{{', '.join(items)}}}"
        case _:
            return repr(value)


def attempt(function: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[Any, str | None]:
    try:
        return function(*args, **kwargs), None
    except (redis.ResponseError, redis.WatchError) as error:
        return None, str(error)


def main(url: str, program: str) -> None:
    client = redis.Redis.from_url(url, decode_responses=True, protocol=2)
    names = {"r": Watched(client), "attempt": attempt, "repr": starlark_repr, "print": printed.append}
    runpy.run_path(program, init_globals=names)
    json.dump({"printed": printed, "methods": methods}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
