"""Celery's app. Run by itself, it is the producer."""

import os

import mail
from celery import Celery

app = Celery(broker=os.environ["REDIS_URL"])
app.conf.task_acks_late = "ACKS_LATE" in os.environ
email = app.task(mail.send, name="email")

if __name__ == "__main__":
    for order in os.environ["MESSAGES"].split():
        email.delay(order)
