# The run on the home page. It is in no catalogue, so an instructor's files cannot replace it.
# The page shows it from the step `ready` on, and lists its captions.
title: A message is lost
queue: orders
jobs:
  email: {takes: 100ms, group: workers}
programs:
  acks-first: |
    while True:
        read = r.xreadgroup("workers", me, {"orders": ">"}, count=1, block=0)
        for id, fields in read[0][1]:
            r.xack("orders", "workers", id)
            work(fields["order"])
actors:
  worker: {program: acks-first, job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: "XADD orders * order order-{n}", times: 3}
  - {start: worker, id: ready}
  - {run: worker, say: "A worker reads order-1, with `XREADGROUP`."}
  - {run: worker, say: "It tells Redis “done”, with `XACK`."}
  - {kill: worker, say: "It dies before the email, which is **lost**."}
  - expect: {lost: [order-1], waiting: 2}
  - start: worker
  - {wait: 200ms, say: "It restarts. To Redis, all is well."}
  - expect: {lost: [order-1], done: [order-2, order-3], stuck: 0}
