# Puts idle entries back as new ones, and acknowledges the old one first.
attempt(r.xgroup_create, "orders", "workers", "0", mkstream=True)
while True:
    for id, fields in r.xautoclaim("orders", "workers", me, 60000)[1]:
        r.xack("orders", "workers", id)
        r.xadd("orders", fields)
    read = r.xreadgroup("workers", me, {"orders": ">"}, count=1, block=5000)
    entries = read[0][1] if read else []
    for id, fields in entries:
        if work(fields["order"], key=fields["order"]):
            r.xack("orders", "workers", id)
