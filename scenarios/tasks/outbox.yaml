title: Never lose an order that was accepted
summary: The shop accepts three orders in its database, and each is owed an email from that moment. Get each into `orders`, wherever the shop fails.
queue: orders
dlq: orders:dlq
name_field: order
jobs:
  email: {takes: 100ms}
programs:
  starter: |
    for name in ["order-1", "order-2", "order-3"]:
        if accept(name):  # False if it was accepted before
            r.xadd("orders", {"order": name})
  reference: |
    for name in ["order-1", "order-2", "order-3"]:
        both = db.transaction()
        both.accept(name)
        both.put("outbox", name)
        both.commit()
    while True:  # the relay
        for name in db.rows("outbox"):
            r.xadd("orders", {"order": name})
            db.delete("outbox", name)
        sleep(5)
  mailer: |
    attempt(r.xgroup_create, "orders", "workers", "0",
            mkstream=True)
    while True:
        batch = r.xautoclaim("orders", "workers", me, 60000)[1]
        if not batch:
            read = r.xreadgroup("workers", me, {"orders": ">"},
                                count=1, block=5000)
            batch = read[0][1] if read else []
        for id, fields in batch:
            if work(fields["order"], key=fields["order"]):
                r.xack("orders", "workers", id)
actors:
  shop: {program: reference}
  worker-1: {program: mailer, job: email}
steps:
  - {start: shop, program: starter}
  - {run: shop, until: XADD}
  - {kill: shop, say: "The shop has accepted order-1, and dies before its `XADD`."}
  - {start: shop, program: starter}
  - start: worker-1
  - wait: 10s
  - expect: {done: 2, lost: [order-1]}
    say: It comes back, finds order-1 accepted already, and goes on. No entry was ever added for it.
  - {reset: With an outbox, say: Now each order is committed together with a row of the table `outbox`.}
  - start: shop
  - {run: shop, until: XADD}
  - {kill: shop, say: The shop dies at the same place. The rows are still in its database.}
  - expect: {waiting: 3}
  - start: shop
  - {run: shop, until: db.delete}
  - {kill: shop, say: "It comes back and adds order-1. Then it dies again, before it has deleted the row."}
  - start: shop
  - start: worker-1
  - wait: 10s
  - expect: {done: 3, attempts: {order-1: 2}}
    say: order-1 was added twice. Its name is its idempotency key, so it got one email.
