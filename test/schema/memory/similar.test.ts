import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { followTeam } from "../../../src/index.js";
import { openQuestions } from "../../../src/programs/proposals/review.js";
import { findSimilar } from "../../../src/schema/memory/similar.js";
import { diskWith, record } from "../../support/records.js";

it.each([
  ["Run the unit tests with `make unit`.", "Run the browser tests with `make e2e`.", false],
  ["Release checklist for the store: bump the version", "Release checklist for the store: write the notes", false],
  ["The queue retries a job three times.", "The queue retries a job five times.", true],
  ["We cache sessions in Redis.", "We switched from Redis to Valkey.", true],
])("%j is outdated by %j: %s", (older, newer, isOutdated) =>
  expect(findSimilar([record(1, older)], record(2, newer))).toHaveLength(Number(isOutdated)),
);

it.effect("review pairs only the twins among a team's notes", () =>
  Effect.gen(function* () {
    const disk = diskWith();
    const services = ["billing", "search", "mail", "export"];
    const siblings = services.map((name) => `- Restart the ${name} worker after you change its queue settings.`);
    const twins = ["- Keep request logs for 30 days.", "- Keep request logs for 90 days."];
    disk.write("/project/.agents/memory/ops.md", ["## Operations", ...siblings, ...twins].join("\n"));
    const questions = yield* Effect.provide(Effect.zipRight(followTeam(), openQuestions), disk.layer());
    expect(questions.map(({ memories }) => memories.map(({ line }) => line))).toEqual([[6, 7]]);
  }),
);
