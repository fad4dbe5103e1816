import { expect, it } from "@effect/vitest";
import { findSecret } from "../src/rules/secrets.js";
import { record } from "./support/records.js";
import { sandbox } from "./support/sandbox.js";

// Put together here, so that no scanner takes this file for a leak.
const fake = (prefix, length) => prefix + "FAKE0".repeat(20).slice(0, length);

it.each([
  "Staging is postgres://app:FAKEpw123@db.example.com/app",
  "Cache is redis://:opensesame@cache:6379",
  fake("AKIA", 16),
  fake("ghp_", 36),
  fake("sk-proj-", 40),
  fake("sk_live_", 24),
  fake("xoxb-", 30),
  fake("AIza", 35),
  fake("npm_", 36),
  `${fake("eyJ", 20)}.${fake("eyJ", 20)}.x`,
  ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" "),
  "DB_PASSWORD=hunter22",
  "DB_PASSWORD=correcthorse",
  "The admin password is hunter2!",
  'Use {"api_key": "9f8e7d6c5b4a39281706"}',
  `Send Authorization: Bearer ${fake("", 30)}`,
])("takes %j for a credential", (text) => {
  expect(findSecret(text)).toBeDefined();
});

it.each([
  "The key is read from STRIPE_KEY",
  "The token is refreshTokenV2",
  "The session token is oauth2AccessToken",
  "The access token is base64url encoded",
  "Fixed in 8c21a3f5d9e0b7a64c1f2e3d4b5a69788796a5b4",
  "The tenant is 18d51c0d-3f2b-4c1e-9a47-7e0a2b4d6f18",
  "The token is S3_ACCESS_TOKEN.",
  "password = process.env.DB_PASSWORD2",
  "Set API_KEY=$OPENAI_KEY or token=<your token>",
  "Connect with postgres://user:password@localhost/app or postgres://app:$PGPASS@db/app",
  "The token is base64-encoded, the password is hashed, and the secret is rotated.",
  "The secret is config/secrets.yml",
  "Clone ssh://git@example.com:22/a.git and open http://localhost:3000/@me",
  "The class is sk-loading-spinner-container-large",
  "Call it with token=accessToken",
])("lets %j pass", (text) => {
  expect(findSecret(text)).toBeUndefined();
});

it("refuses a credential on every path that stores text, and never echoes it", () => {
  const box = sandbox();
  const text = "Staging is postgres://app:FAKEpw123@db.example.com/app";
  box.write(box.store, JSON.stringify([record(1)]));
  const file = box.write("export.json", JSON.stringify([record(2, `Old ${text}`)]));
  for (const [name, ...args] of [
    ["remember", text],
    ["edit", "00000001", `Now ${text}`],
    ["import", file],
  ]) {
    const before = box.read(box.store);
    const refused = box.run([name, "--json", ...args]);
    expect([refused.status, box.read(box.store)]).toEqual([1, before]);
    expect(JSON.stringify(refused)).not.toContain("FAKEpw123");
    expect(box.run([name, "--allow-secret", ...args])).toMatchObject({
      status: 0,
      stdout: expect.not.stringContaining("FAKEpw123"),
    });
  }
  expect(box.run(["remember", "Staging is postgres://db.example.com/app"]).stderr).toMatch(
    /Possibly outdated: \w+ "\(hidden/,
  );
  expect(
    JSON.stringify([[text], ["delete", text], ["remember", "-c", text, "x"]].map((args) => box.run(args))),
  ).not.toContain("FAKEpw123");
});
