title: An order is committed with a row of an outbox, which a relay adds to the stream
needs: "8.4"
queue: orders
jobs: {email: {takes: 500ms}}
programs:
  shop: |
    for order in ["order-1", "order-2"]:
        both = db.transaction()
        both.accept(order)
        both.put("outbox", order)
        both.commit()
    while True:
        for order in db.rows("outbox"):
            r.xadd("orders", {"order": order})
            db.delete("outbox", order)
        sleep(4)
  worker: |
    while True:
        read = r.execute_command("XREADGROUP", "GROUP", "workers", me, "BLOCK", 4000, "CLAIM", 4000, "STREAMS", "orders", ">")
        for entry in read[0][1] if read else []:
            id, fields = entry[:2]
            if work(fields["order"], key=fields["order"]):
                r.xack("orders", "workers", id)
actors:
  worker-1: {program: worker, job: email}
  shop: {program: shop}
steps:
  - do: XGROUP CREATE orders workers 0 MKSTREAM
