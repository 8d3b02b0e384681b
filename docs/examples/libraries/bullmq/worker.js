import { Worker } from "bullmq";

const { REDIS_URL, WORK_URL = "" } = process.env;

/** @param {import("bullmq").Job<{order: string}>} job */
async function email({ data: { order } }) {
  const response = await fetch(WORK_URL, { method: "POST", body: order, headers: { "Idempotency-Key": order } });
  if (!response.ok) throw new Error(response.statusText);
}

new Worker("orders", email, { connection: { url: REDIS_URL } }).on("error", console.error);
