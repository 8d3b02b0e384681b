title: A message that has failed rests in a sorted set, and a mover puts it back
needs: "8.4"
queue: orders
jobs: {email: {takes: 500ms, fails: {order-2: 1}}}
programs:
  worker: |
    while True:
        read = r.execute_command("XREADGROUP", "GROUP", "workers", me, "BLOCK", 4000, "CLAIM", 4000, "STREAMS", "orders", ">")
        for entry in read[0][1] if read else []:
            id, fields = entry[:2]
            if not work(fields["order"], key=fields["order"]):
                r.execute_command("ZADD", "retry", int(r.time()[0]) + 2, fields["order"])
            r.xack("orders", "workers", id)
  mover: |
    while True:
        for order in r.execute_command("ZRANGEBYSCORE", "retry", "-inf", r.time()[0]):
            r.xadd("orders", {"order": order})
            r.execute_command("ZREM", "retry", order)
        sleep(4)
actors:
  worker-1: {program: worker, job: email}
  mover: {program: mover}
steps:
  - do: XGROUP CREATE orders workers 0 MKSTREAM
  - do: XADD orders * order order-1
  - do: XADD orders * order order-2
