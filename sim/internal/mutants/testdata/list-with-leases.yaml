title: A processing list, in which each message gets a lease
queue: orders
jobs: {email: {takes: 1s}}
programs:
  worker: |
    while True:
        now = int(r.time()[0])
        for order in r.lrange("busy", 0, -1):
            r.execute_command("ZADD", "leases", "NX", now + 60, order)
        for order in r.execute_command("ZRANGEBYSCORE", "leases", "-inf", now):
            both = r.pipeline()
            both.lrem("busy", 1, order)
            both.rpush("orders", order)
            both.execute_command("ZREM", "leases", order)
            both.execute()
        order = r.blmove("orders", "busy", 60)
        if order:
            if work(order, key=order):
                r.lrem("busy", 1, order)
actors:
  worker-1: {program: worker, job: email}
steps:
  - do: RPUSH orders order-1 order-2
