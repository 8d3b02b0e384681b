title: Each failure of Redis, as programs and steps meet it
server: {appendonly: yes, replicas: 1, min-replicas-to-write: 1, min-replicas-max-lag: 2, maxmemory-policy: volatile-ttl, save: ""}
queue: [q, news]
jobs:
  email: {queue: q}
programs:
  blocks: |
    r.blpop("q", 0)
  listens: |
    p = r.pubsub()
    p.subscribe("news")
    for message in p.listen():
        pass
  sleeps: |
    r.ping()
    sleep(10)
    r.set("woke", 1)
  queues: |
    both = r.pipeline()
    both.set("half", 1)
    both.execute()
actors:
  blocked: {program: blocks, job: email}
  listener: {program: listens}
  sleeper: {program: sleeps}
  queuer: {program: queues}
steps:
  - {start: blocked}
  - {start: listener}
  - {start: sleeper}
  - wait: 1s
  - {start: queuer}
  - {run: queuer, until: SET}
  - {as: typist, do: MULTI}
  - {redis: restart, say: "Whoever is using a connection loses it. One that is idle is replaced unnoticed."}
  - wait: 10s
  - expect: {replies: {GET woke: 1, GET half: null}}
  - {as: typist, do: EXEC, error: ERR EXEC without MULTI}

  - {redis: crash, for: 5s}
  - {do: PING, error: Connection refused}
  - wait: 5s
  - {do: RPUSH q a, reply: 1}
  - {do: WAITAOF 1 1 0, reply: [1, 1]}
  - wait: 2s
  - {do: RPUSH q b}
  - redis: power-cut
  - expect: {waiting: [a], lost: [b]}

  - {redis: cut-replica, for: 10s}
  - {do: RPUSH q c}
  - wait: 3s
  - {do: RPUSH q d, error: NOREPLICAS}
  - redis: failover
  - expect: {waiting: [a], lost: [b, c]}

  - {do: SET mark 1 EX 60}
  - {redis: evict, key: q}
  - redis: evict
  - expect: {waiting: [a], replies: {EXISTS mark: 0}}
  - {redis: full, for: 1s}
  - {do: RPUSH q e, error: OOM}
  - wait: 1s
  - {do: RPUSH q e, reply: 2}

  - reset: A part keeps the settings that it does not name
    server: {appendonly: no}
  - {do: CONFIG GET appendonly maxmemory-policy save, reply: [appendonly, no, maxmemory-policy, volatile-ttl, save, ""]}
  - reset: The next has the scenario's again
  - {do: CONFIG GET appendonly, reply: [appendonly, yes]}
