title: A reader with no group saves its place after each message
queue: orders
jobs: {email: {takes: 1s}}
programs:
  worker: |
    place = "0"
    place = r.get("place") or place
    while True:
        for _, entries in r.xread({"orders": place}, count=1, block=10000):
            for id, fields in entries:
                if work(fields["order"], key=id):
                    r.set("place", id)
                    place = id
actors:
  worker-1: {program: worker, job: email}
steps:
  - do: XADD orders * order order-1
  - do: XADD orders * order order-2
