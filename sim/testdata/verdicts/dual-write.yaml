title: A commit to the database, and then XADD
queue: orders
jobs:
  email: {takes: 100ms}
programs:
  api: |
    for n in [1, 2, 3]:
        if accept("order-%d" % n):
            r.xadd("orders", {"order": "order-%d" % n})
  w: |
    attempt(r.xgroup_create, "orders", "workers", "0", mkstream=True)
    while True:
        batch = r.xautoclaim("orders", "workers", me, 60000)[1]
        if not batch:
            read = r.xreadgroup("workers", me, {"orders": ">"}, count=1, block=5000)
            batch = read[0][1] if read else []
        for id, f in batch:
            if work(f["order"], key=f["order"]):
                r.xack("orders", "workers", id)
actors:
  api: {program: api, job: email}
  w1: {program: w, job: email}
steps:
  - start: api
  - {run: api, until: XADD}
  - kill: api
  - start: api
  - start: w1
  - wait: 2m
  - expect: {done: 2, lost: [order-1]}
