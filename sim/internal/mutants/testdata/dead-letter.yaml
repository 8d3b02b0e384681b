title: A message that always fails is set aside at its second delivery
queue: orders
dlq: orders:dlq
jobs: {email: {takes: 1s, fails: [order-2]}}
programs:
  worker: |
    def handle(entries):
        for id, fields in entries:
            if work(fields["order"], key=id):
                r.xack("orders", "workers", id)
                continue
            for row in r.xpending_range("orders", "workers", id, id, 1):
                if row["times_delivered"] >= 2:
                    r.xadd("orders:dlq", fields)
                    r.xack("orders", "workers", id)
    while True:
        handle(r.xautoclaim("orders", "workers", me, 60000)[1])
        for _, entries in r.xreadgroup("workers", me, {"orders": ">"}, block=30000):
            handle(entries)
actors:
  worker-1: {program: worker, job: email}
steps:
  - do: XGROUP CREATE orders workers 0 MKSTREAM
  - do: XADD orders * order order-1
  - do: XADD orders * order order-2
