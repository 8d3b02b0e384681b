import { Queue } from "bullmq";

const { REDIS_URL, MESSAGES = "", ATTEMPTS } = process.env;

const retries = ATTEMPTS ? { attempts: Number(ATTEMPTS) } : {};
const queue = new Queue("orders", { connection: { url: REDIS_URL } });
for (const order of MESSAGES.split(" ")) await queue.add("email", { order }, { jobId: order, ...retries });
await queue.close();
