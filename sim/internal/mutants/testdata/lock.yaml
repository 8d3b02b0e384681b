title: Whoever holds a lock does the first message of a list, and then removes it
queue: orders
jobs: {email: {takes: 1s}}
programs:
  worker: |
    def serve(order):
        if r.set("lock", me, nx=True, px=20000):
            if work(order, key=order):
                r.lrem("orders", 1, order)
            r.delete("lock")
            return True
    while True:
        order = r.lindex("orders", 0)
        if not order or not serve(order):
            sleep(10)
actors:
  worker-1: {program: worker, job: email}
steps:
  - do: RPUSH orders order-1 order-2
