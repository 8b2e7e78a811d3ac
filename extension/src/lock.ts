/** A lock between editor windows, which are separate processes. */

import { mkdir, rm, stat, utimes } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const HEARTBEAT_MS = 500;
/** A window that was killed leaves its lock behind, but no longer touches it. */
const ABANDONED_AFTER_MS = 30_000;

export async function withLock<T>(lock: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  while (!(await claim(lock))) {
    await clearIfAbandoned(lock);
    await sleep(HEARTBEAT_MS, undefined, { signal });
  }
  const heartbeat = setInterval(() => {
    utimes(lock, new Date(), new Date()).catch(() => undefined);
  }, HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await release(lock);
  }
}

/** Under a lock of its own, or a second waiter could remove the lock that the first just took. */
async function clearIfAbandoned(lock: string): Promise<void> {
  const clearing = `${lock}.clearing`;
  if (await claim(clearing)) {
    if (await isAbandoned(lock)) await release(lock);
    await release(clearing);
  } else if (await isAbandoned(clearing)) {
    await release(clearing);
  }
}

async function claim(lock: string): Promise<boolean> {
  try {
    await mkdir(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

async function isAbandoned(lock: string): Promise<boolean> {
  const status = await stat(lock).catch(() => undefined);
  return status !== undefined && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS;
}

function release(lock: string): Promise<void> {
  return rm(lock, { recursive: true, force: true });
}
