title: The database outside Redis, and a lost connection
queue: orders
jobs: {email: {}}
programs:
  shop: |
    def check(got, want):
        if got != want:
            fail("got %r, want %r" % (got, want))
    check(accept("first"), True)
    check(accept("first"), False)
    both = db.transaction()
    both.put("outbox", "second", "x")
    both.accept("first")
    check(both.commit(), False)
    check(db.rows("outbox"), {})
    both.put("outbox", "second", 7)
    both.accept("second")
    check(both.commit(), True)
    check([db.get("outbox", "second"), db.get("outbox", "third")], ["7", None])
    sleep(60)
  relay: |
    for name in db.rows("outbox"):
        while attempt(r.rpush, "orders", name)[1]:
            r.incr("retries")
        db.delete("outbox", name)
actors: {shop: {program: shop}}
steps:
  - start: shop
  - {run: shop, until: db.commit}
  - expect: {waiting: [first]}
  - {run: shop, until: sleep}
  - expect: {waiting: [first, second]}
  - kill: shop
  - expect: {lost: [first], waiting: [second]}
  - {start: shop, program: relay}
  - {drop: shop, what: reply}
  - wait: 1s
  - {do: LRANGE orders 0 -1, reply: [second, second]}
  - {do: GET retries, reply: 1}
  - do: DEL orders
  - expect: {lost: [first, second]}
