title: A worker comes back under its own name, and reads its backlog first
queue: orders
jobs: {email: {takes: 1s}}
programs:
  worker: |
    for _, backlog in r.xreadgroup("workers", me, {"orders": "0"}, count=2):
        for id, fields in backlog:
            if work(fields["order"], key=id):
                r.xack("orders", "workers", id)
    while True:
        for _, entries in r.xreadgroup("workers", me, {"orders": ">"}, count=2, block=10000):
            for id, fields in entries:
                if work(fields["order"], key=id):
                    r.xack("orders", "workers", id)
actors:
  worker-1: {program: worker, job: email, restart: 1s}
steps:
  - do: XGROUP CREATE orders workers 0 MKSTREAM
  - do: XADD orders * order order-1
  - do: XADD orders * order order-2
