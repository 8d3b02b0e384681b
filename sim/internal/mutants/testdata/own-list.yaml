title: A worker has a processing list of its own, which it empties into the queue when it starts
queue: orders
jobs: {email: {takes: 1s}}
programs:
  worker: |
    for order in r.lrange("busy:" + me, 0, -1):
        both = r.pipeline()
        both.lrem("busy:" + me, 1, order)
        both.rpush("orders", order)
        both.execute()
    while True:
        order = r.blmove("orders", "busy:" + me, 10)
        if order and work(order, key=order):
            r.lrem("busy:" + me, 1, order)
actors:
  worker-1: {program: worker, job: email, restart: 1s}
steps:
  - do: RPUSH orders order-1 order-2
