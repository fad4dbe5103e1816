import { describe, expect, it } from "@effect/vitest";
import { ConfigProvider, Effect } from "effect";
import { cycleSetting, readSettings, setSetting, toggleMemory } from "../../../src/index.js";
import { makeMachine } from "../../../src/layers/platform/machine.js";
import { diskWith, preferencesPath } from "../../support/records.js";

const run = (program, disk, options = {}) => Effect.runPromise(Effect.provide(program, disk.layer(options)));

describe("reading", () => {
  it.each([
    ["480", { _tag: "InRange", value: 480, source: "user" }, 0],
    [99.6, { _tag: "InRange", value: 100 }, 0],
    [99999, { _tag: "Clamped", value: 4000, requested: 99999 }, 1],
    [-5, { _tag: "Clamped", value: 40 }, 1],
    [null, { value: 240, source: "default" }, 0],
    ["lots", { value: 240, source: "default" }, 1],
    [[480], { value: 240, source: "default" }, 1],
  ])("a budget of %j", async (value, expected, warnings) => {
    const settings = await run(readSettings, diskWith([], { semanticMemoryTokenBudget: value }));
    expect(settings.budget).toMatchObject(expected);
    expect(settings.warnings).toHaveLength(warnings);
  });

  it.each([
    '{"semanticMemoryEnabled": "false"}',
    '\ufeff{ // off\r\n"semanticMemoryEnabled": false, }',
    Buffer.from('\ufeff{"semanticMemoryEnabled": false}', "utf16le"),
    '{"theme": "dark",, "semanticMemoryEnabled": false',
  ])("stays off for %j", async (data) => {
    const disk = diskWith();
    disk.write(preferencesPath, data);
    expect((await run(readSettings, disk)).enabled.value).toBe(false);
  });

  it("takes one file and merges nothing", async () => {
    const disk = diskWith([], { semanticMemoryLimit: 3 });
    disk.write("/project/nanocoder-preferences.json", '{"semanticMemoryTokenBudget": 120}');
    expect(await run(readSettings, disk)).toMatchObject({
      budget: { value: 120, source: "project" },
      limit: { value: 8 },
    });
    expect((await run(readSettings, disk, { env: { NANOCODER_CONFIG_DIR: "/other" } })).file).toBe(
      "/other/nanocoder-preferences.json",
    );
  });
});

describe("writing", () => {
  it("touches only its own keys, and creates nothing in the project", async () => {
    const disk = diskWith();
    disk.write(preferencesPath, '{\n\t// mine\n\t"semanticMemoryLimit": 3, "theme":[1,  2]\n}');
    await run(Effect.all([setSetting("semanticMemoryLimit", "99"), toggleMemory]), disk);
    expect(disk.files()).toEqual({
      [preferencesPath]:
        '{\n\t// mine\n\t"semanticMemoryLimit": 50, "theme":[1,  2],\n\t"semanticMemoryEnabled": false\n}',
    });
  });

  it("leaves a broken file alone", async () => {
    const disk = diskWith();
    disk.write(preferencesPath, '{"theme": ');
    expect((await run(Effect.flip(toggleMemory), disk)).message).toContain("left alone");
    expect(disk.files()).toEqual({ [preferencesPath]: '{"theme": ' });
  });

  it("cycles the presets, from the first when off the list", async () => {
    const steps = await run(
      Effect.replicateEffect(cycleSetting("budget"), 5),
      diskWith([], { semanticMemoryTokenBudget: 300 }),
    );
    expect(steps.map(({ value }) => value)).toEqual([120, 240, 480, 960, 120]);
  });
});

it.each([
  ["linux", "/h", {}, "/h/.local/share/nanocoder/memory", "/h/.config/nanocoder"],
  [
    "linux",
    "/h",
    { XDG_DATA_HOME: "/x", XDG_CONFIG_HOME: "/c", NANOCODER_DATA_DIR: "" },
    "/x/nanocoder/memory",
    "/c/nanocoder",
  ],
  ["darwin", "/h", {}, "/h/Library/Application Support/nanocoder/memory", "/h/Library/Preferences/nanocoder"],
  ["darwin", "/h", { XDG_DATA_HOME: "/x" }, "/x/nanocoder/memory", "/h/Library/Preferences/nanocoder"],
  ["win32", "C:\\h", { APPDATA: "D:\\a" }, "D:\\a\\nanocoder\\memory", "D:\\a\\nanocoder"],
  ["linux", "/h", { XDG_DATA_HOME: "/x", NANOCODER_DATA_DIR: "/d", NANOCODER_CONFIG_DIR: "/c" }, "/d/memory", "/c"],
])("finds the folders on %s from %s with %j", (platform, home, env, memoryDirectory, configDirectory) => {
  const workspace = makeMachine(home, { platform, home }).pipe(Effect.withConfigProvider(ConfigProvider.fromJson(env)));
  expect(Effect.runSync(workspace)).toMatchObject({ memoryDirectory, configDirectory });
});
