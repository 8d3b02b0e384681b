title: A message that rests in another key is waiting
queue: orders
dlq: dead
jobs: {email: {}}
actors: {w: {job: email}}
steps:
  - do: XGROUP CREATE orders g 0 MKSTREAM
  - {do: "XADD orders {n}-0 order order-{n}", times: 6}
  - {as: w, do: XREADGROUP GROUP g w NOACK STREAMS orders >}
  - kill: w
  - expect: {lost: 6}
  - do: ZADD later 5 order-1
  - do: RPUSH parked '{"order":"order-2","tries":2}'
  - do: XADD retries 1-0 tries 1 order order-3
  - {do: ZADD later 5 4-0, say: An ID stands for its entry.}
  - {do: SADD seen order-5, say: A set is no place to rest.}
  - {do: RPUSH parked order-60, say: Nor is part of a longer name.}
  - do: ZRANGE later 0 -1
  - expect: {waiting: [order-1, order-2, order-3, order-4], lost: [order-5, order-6]}
  - do: ZREM later order-1
  - do: RENAME parked moved
  - do: XGROUP CREATE retries g 0
  - do: XREADGROUP GROUP g c STREAMS retries >
  - do: XDEL orders 4-0
  - expect: {waiting: [order-2, order-3]}
  - do: XACK retries g 1-0
  - do: RPUSH dead order-2
  - expect: {waiting: 0, dead: [order-2]}
