import { once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { expect, it } from "@effect/vitest";
import { sandbox } from "../../support/sandbox.js";

it("keeps the saves of worker threads, which share a pid, even after a dead owner's lock", async () => {
  const box = sandbox();
  box.write(`${box.store}.lock`, "999999999");
  const library = pathToFileURL(resolve("dist/lib/promises/promises.js"));
  const script = (name) => `import(${JSON.stringify(library)}).then(async ({ openMemory }) => {
    const memory = await openMemory({ cwd: ${JSON.stringify(box.cwd)} });
    for (let at = 0; at < 8; at++) await memory.remember("Thread ${name} saved number " + at);
  })`;
  await Promise.all(
    ["a", "b", "c"].map((name) => once(new Worker(script(name), { eval: true, env: box.env }), "exit")),
  );
  expect(await box.json(["list"])).toHaveLength(24);
});
