title: Two claimers, one entry
summary: Two workers find the same abandoned order with XPENDING, and both send XCLAIM. Which of them gets it?
queue: orders
jobs:
  email: {group: workers}
actors:
  worker-1: {job: email}
  worker-2: {job: email}
  worker-3: {job: email}
steps:
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders 1-0 order order-1}
  - {as: worker-1, do: XREADGROUP GROUP workers worker-1 STREAMS orders >, say: worker-1 reads an order.}
  - {kill: worker-1, say: It dies with the order in hand.}
  - wait: 90s
  - as: worker-2
    do: XPENDING orders workers IDLE 60000 - + 10
    reply: [[1-0, worker-1, 90000, 1]]
    say: worker-2 looks for entries that have been idle for a minute. It finds `1-0`.
  - as: worker-3
    do: XPENDING orders workers IDLE 60000 - + 10
    reply: [[1-0, worker-1, 90000, 1]]
    say: So does worker-3, at the same moment. Looking reserves nothing.
  - as: worker-2
    do: XCLAIM orders workers worker-2 0 1-0
    reply: [[1-0, [order, order-1]]]
    say: worker-2 claims it. It has just checked the idle time, so it passes **0** as the minimum.
  - as: worker-3
    do: XCLAIM orders workers worker-3 0 1-0
    reply: [[1-0, [order, order-1]]]
    say: worker-3 does the same, and gets it too. Nobody tells worker-2 that the entry has moved on.
  - {as: worker-2, work: order-1}
  - {as: worker-3, work: order-1}
  - {as: worker-2, do: XACK orders workers 1-0, reply: 1}
  - {as: worker-3, do: XACK orders workers 1-0, reply: 0, say: "Each sends the email, and acknowledges."}
  - expect: {duplicated: [order-1]}
    say: Two winners, and **two emails**.

  - reset: With a minimum idle time
    say: "Now the fix. The claim itself says how idle the entry must be."
  - {as: shop, do: XGROUP CREATE orders workers 0 MKSTREAM, reply: OK}
  - {as: shop, do: XADD orders 1-0 order order-1}
  - {as: worker-1, do: XREADGROUP GROUP workers worker-1 STREAMS orders >}
  - kill: worker-1
  - wait: 90s
  - {as: worker-2, do: XPENDING orders workers IDLE 60000 - + 10}
  - {as: worker-3, do: XPENDING orders workers IDLE 60000 - + 10, say: Both find the same entry again.}
  - as: worker-2
    do: XCLAIM orders workers worker-2 60000 1-0
    reply: [[1-0, [order, order-1]]]
    say: worker-2 claims it with a minimum of **60000** ms.
  - ask:
      question: worker-3 has just seen it idle for 90 seconds, and sends the same claim. What does it get?
      choices:
        - {text: An empty list, correct: true, why: "The first claim set the idle time back to zero."}
        - {text: An error about the owner, why: "A claim takes no lock, so there is nothing to conflict with."}
        - {text: The entry, why: "Redis checks the idle time when the claim arrives, and it is no longer 90 seconds."}
  - as: worker-3
    do: XCLAIM orders workers worker-3 60000 1-0
    reply: []
    say: The second claim finds it too fresh, and returns an empty list.
  - {as: worker-2, work: order-1}
  - {as: worker-2, do: XACK orders workers 1-0, reply: 1}
  - expect: {done: [order-1], duplicated: 0}
    say: One winner, and one email. Work on what `XCLAIM` returns, never on what `XPENDING` listed.
exercises:
  - id: two-terminals
    title: Two terminals
    task: |
      1. Terminal 1: create the stream `refunds` with a group `workers`. Add entries with the IDs `1-0`, `2-0` and `3-0`.
      2. Read all three as the consumer `first`. Acknowledge `1-0`. Then crash: type `quit`.
      3. Terminal 2: list what is pending. Wait until it has been idle for 10 seconds, and claim it, once, as `second`.
      4. Acknowledge `2-0`. Leave `3-0` pending, as proof of your claim.
    allow: [do, wait, kill]
    goal:
      replies:
        XINFO CONSUMERS refunds workers: [[name, first, ...], ...]
        XPENDING refunds workers - + 10: [[3-0, second, _, 2]]
    hints:
      - "You need `XGROUP CREATE`, `XADD`, `XREADGROUP`, `XACK`, `XPENDING` and a claim. To start again, send `DEL refunds`."
      - "If a claim comes back empty, the entries are not idle enough yet. Wait, or press **+10 s**."
      - |
        As `first`: `XGROUP CREATE refunds workers 0 MKSTREAM`, `XADD refunds 1-0 order order-1` and two more like it,
        `XREADGROUP GROUP workers first STREAMS refunds >`, `XACK refunds workers 1-0`.
        Ten seconds later, as `second`: `XAUTOCLAIM refunds workers second 10000 0-0`, `XACK refunds workers 2-0`.
    solution:
      - do: XGROUP CREATE refunds workers 0 MKSTREAM
      - {do: "XADD refunds {n}-0 order order-{n}", times: 3}
      - do: XREADGROUP GROUP workers first STREAMS refunds >
      - do: XACK refunds workers 1-0
      - wait: 10s
      - do: XAUTOCLAIM refunds workers second 10000 0-0
      - do: XACK refunds workers 2-0
    wrong:
      - do: XGROUP CREATE refunds workers 0 MKSTREAM
      - {do: "XADD refunds {n}-0 order order-{n}", times: 3}
      - do: XREADGROUP GROUP workers first STREAMS refunds >
      - do: XACK refunds workers 1-0
      - wait: 10s
      - do: XREADGROUP GROUP workers second STREAMS refunds 0
      - do: XACK refunds workers 2-0
