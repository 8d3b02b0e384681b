title: One read takes both idle entries and new ones
needs: "8.4"
queue: orders
jobs: {email: {takes: 1s}}
programs:
  worker: |
    attempt(r.xgroup_create, "orders", "workers", "0", mkstream=True)
    while True:
        read = r.execute_command("XREADGROUP", "GROUP", "workers", me, "COUNT", 1, "BLOCK", 10000, "CLAIM", 20000, "STREAMS", "orders", ">")
        for entry in read[0][1] if read else []:
            id = entry[0]
            if work(entry[1]["order"], key=id):
                r.xack("orders", "workers", id)
actors:
  worker-1: {program: worker, job: email}
steps:
  - do: XADD orders * order order-1
  - do: XADD orders * order order-2
