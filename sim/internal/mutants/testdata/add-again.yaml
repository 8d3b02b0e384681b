title: A group, whose idle entries are added again as new ones
queue: orders
jobs: {email: {takes: 500ms}}
programs:
  worker: |
    while True:
        for id, fields in r.xautoclaim("orders", "workers", me, 10000)[1]:
            r.xadd("orders", fields)
            r.xack("orders", "workers", id)
        for _, entries in r.xreadgroup("workers", me, {"orders": ">"}, block=10000):
            for id, fields in entries:
                if work(fields["order"], key=fields["order"]):
                    r.xack("orders", "workers", id)
actors:
  worker-1: {program: worker, job: email}
steps:
  - do: XGROUP CREATE orders workers 0 MKSTREAM
  - do: XADD orders * order order-1
  - do: XADD orders * order order-2
