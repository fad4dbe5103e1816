// Saves through the library. Each line of input is "<name> <count>"; each save that succeeds is printed.
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { openMemory } from "nanocoder-memory";

const memory = await openMemory({ host: "daemon" });
await memory.status();
writeSync(1, "ready\n");
for await (const line of createInterface({ input: process.stdin })) {
  const [name, count] = line.split(" ");
  for (let at = 0; at < Number(count); at++) {
    const result = await memory.remember(`${name}n${at}`).catch((error) => error);
    writeSync(1, `${result._tag === "Saved" ? "saved" : "failed"} ${name}n${at}\n`);
  }
  writeSync(1, "ready\n");
}
