title: A group, whose idle entries are claimed
queue: orders
jobs: {email: {takes: 1s}}
programs:
  worker: |
    def handle(entries):
        for id, fields in entries:
            if work(fields["order"], key=id):
                r.xack("orders", "workers", id)
    attempt(r.xgroup_create, "orders", "workers", "0", mkstream=True)
    while True:
        handle(r.xautoclaim("orders", "workers", me, 20000, count=1)[1])
        for _, entries in r.xreadgroup("workers", me, {"orders": ">"}, count=1, block=10000):
            handle(entries)
actors:
  worker-1: {program: worker, job: email}
steps:
  - do: XADD orders * order order-1
  - do: XADD orders * order order-2
