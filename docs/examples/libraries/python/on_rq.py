"""An rq worker, or with --produce its producer."""

import os
import sys

import mail
from redis import Redis
from rq import Queue, Worker

queue = Queue(connection=Redis.from_url(os.environ["REDIS_URL"]))
if "--produce" in sys.argv:
    for order in os.environ["MESSAGES"].split():
        queue.enqueue(mail.send, order)
else:
    Worker([queue]).work()
