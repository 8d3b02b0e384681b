"""The side effect of the workers in Python."""

import os
from urllib.request import Request, urlopen


def send(order: str) -> None:
    """The order's name is the idempotency key, so a repeat does no harm."""
    urlopen(Request(os.environ["WORK_URL"], order.encode(), {"Idempotency-Key": order})).close()
