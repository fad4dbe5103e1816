// Follows Nanocoder's lock protocol and no more, with the same input and output as our-writer.mjs.
// It also prints "unlocked" when it finds that it wrote without the lock, which Nanocoder would not notice.
import { randomUUID } from "node:crypto";
import { writeSync } from "node:fs";
import { readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const store = process.argv[2];
const lock = `${store}.lock`;
const owner = () => readFile(lock, "utf8").catch(() => "");

const isAbandoned = async () => {
  const pid = Number(await owner());
  try {
    if (pid > 0) process.kill(pid, 0);
  } catch {
    return true;
  }
  return stat(lock).then(
    ({ mtimeMs }) => Date.now() - mtimeMs > 10_000,
    () => false,
  );
};

const acquire = async () => {
  for (const deadline = Date.now() + 15_000; Date.now() < deadline; ) {
    if (
      await writeFile(lock, String(process.pid), { flag: "wx", mode: 0o600 }).then(
        () => true,
        () => false,
      )
    )
      return;
    await ((await isAbandoned()) ? rm(lock, { force: true }) : sleep(10));
  }
  throw new Error("lock timeout");
};

const save = async (content) => {
  await acquire();
  try {
    const records = JSON.parse(await readFile(store, "utf8"));
    records.push({ id: randomUUID(), content, category: "project", timestamp: new Date().toISOString() });
    const temp = `${store}.${randomUUID()}.tmp`;
    await writeFile(temp, JSON.stringify(records, null, 2), { mode: 0o600 });
    await rename(temp, store);
  } finally {
    if ((await owner()) !== String(process.pid)) writeSync(1, "unlocked\n");
    await rm(lock, { force: true });
  }
};

writeSync(1, "ready\n");
for await (const line of createInterface({ input: process.stdin })) {
  const [name, count] = line.split(" ");
  for (let at = 0; at < Number(count); at++) {
    writeSync(
      1,
      `${await save(`${name}n${at}`).then(
        () => "saved",
        () => "failed",
      )} ${name}n${at}\n`,
    );
  }
  writeSync(1, "ready\n");
}
