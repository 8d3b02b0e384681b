title: The clock starts where the file says
clock_starts: 2026-03-01T09:30:00Z
programs:
  sleeper: |
    r.blpop("never", 2)
    sleep(1)
    r.xadd("woke", {"a": "b"})
actors:
  sleeper: {program: sleeper}
steps:
  - {do: XADD s * a b, reply: 1772357400000-0}
  - {do: EXPIREAT s 1772357460, reply: 1}
  - {do: TTL s, reply: 60}
  - start: sleeper
  - wait: 59s
  - {do: XRANGE woke - +, reply: [[1772357403000-0, _]]}
  - {do: EXISTS s, reply: 1}
  - wait: 1s
  - {do: EXISTS s, reply: 0}
  - reset: Each part starts there
  - {do: TIME, reply: [1772357400, 0]}
