title: A name inside JSON
queue: [orders, jobs, news]
dlq: dead
name_field: data.order
jobs: {email: {fails: [bad]}}
programs:
  p: |
    for id, fields in r.xread({"orders": "0"})[0][1]:
        if not work(json.loads(fields["data"])["order"]):
            r.xadd("dead", fields)
    work(json.loads(r.lpop("jobs"))["data"]["order"])
    r.publish("news", json.dumps({"data": {"order": "unheard"}}))
actors: {w: {program: p, job: email}}
steps:
  - do: XADD orders * type email data '{"order":"good"}'
  - do: XADD orders * type email data '{"order":"bad"}'
  - do: RPUSH jobs '{"data":{"order":12345678901234567}}' '{"data":{"order":"later"}}'
  - start: w
  - wait: 1s
  - expect: {done: [good, 12345678901234567], dead: [bad], waiting: [later], lost: [unheard]}
