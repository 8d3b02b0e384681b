// Handles every order, as long as nothing goes wrong. To see where that is not enough:
//
//   acklab grade --quick -- node worker.js
import { createClient } from "redis";

const STREAM = "orders";
const GROUP = "workers";

// Like a new pod, the worker that replaces a dead one has a new name.
const CONSUMER = process.env.CONSUMER ?? "worker-1";

if (!process.env.REDIS_URL) {
  console.error('REDIS_URL is not set. Run "acklab grade --quick -- node worker.js", or see README.md.');
  process.exit(1);
}
const redis = await createClient({ url: process.env.REDIS_URL }).connect();

await redis.xGroupCreate(STREAM, GROUP, "0", { MKSTREAM: true }).catch((error) => {
  // BUSYGROUP only means that another worker has made the group already.
  if (!error.message.startsWith("BUSYGROUP")) throw error;
});

for (;;) {
  // ">" asks for entries that no consumer of the group has ever been given.
  // Is that every entry that still needs a worker?
  const streams = await redis.xReadGroup(GROUP, CONSUMER, { key: STREAM, id: ">" }, { COUNT: 1, BLOCK: 5000 });
  for (const entry of streams?.[0].messages ?? []) await handle(entry);
}

/**
 * Is given an entry that Redis now lists as pending for this consumer.
 * If the process dies in here, who finishes the order?
 * @param {{id: string, message: Record<string, string>}} entry
 */
async function handle({ id, message: { order } }) {
  try {
    await work(order, id);
  } catch (error) {
    console.log(`${order} failed: ${error}`);
    return;
  }
  await redis.xAck(STREAM, GROUP, id);
  console.log(`${order} is done`);
}

/**
 * The side effect: think of an email or a payment. The receiver does nothing for a key
 * that it has already served. With no WORK_URL there is no receiver.
 * @param {string} order
 * @param {string} key
 */
async function work(order, key) {
  if (!process.env.WORK_URL) return;
  const response = await fetch(process.env.WORK_URL, {
    method: "POST",
    body: order,
    headers: { "Idempotency-Key": key },
    signal: AbortSignal.timeout(20_000),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`got status ${response.status}`);
}
