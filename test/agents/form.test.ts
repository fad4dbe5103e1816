import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, it } from "@effect/vitest";
import { scratchProject } from "./project.js";
import { recipes } from "./recipes.js";

// The form that asks the person about a suggestion, on the agents' real screens.

const cues = { paths: ["ledger/**"], when: ["refund", "discount"] };
const rule = "Amounts are whole cents, never floats.";
const textOfLength = (length) => Array.from({ length: length / 8 }, (_, at) => `word${100 + at}`).join(" ");

const screens = {
  claude: {
    ready: "? for shortcuts",
    keys: {
      no: ["Right", "Space", "Enter", "Enter"],
      me: ["Right", "Down", "Space", "Enter", "Enter"],
      team: ["Right", "Down", "Down", "Space", "Enter", "Enter"],
    },
    fits: 224,
    tooLong: 400,
  },
  codex: { ready: "Ask Codex", keys: { no: ["1"], me: ["2"], team: ["3"] }, fits: 400, tooLong: 1200 },
};

describe.each(Object.keys(screens))("the form in %s", (agent) => {
  const { ready, keys, fits, tooLong } = screens[agent];

  const connected = async () => {
    const project = await scratchProject();
    const { box, model } = project;
    const { suggest, namespace, run, open } = recipes[agent](project);
    box.write("ledger/sum.go", "package ledger");
    box.run(["setup", agent]);
    box.run(["team", "on"]);
    return {
      ...project,
      run,
      open,
      willSuggest: (content) => model.script.push({ tool: suggest, namespace, input: { content, ...cues } }),
      saved: () => box.json(["list"]),
      inbox: () =>
        box
          .json(["propose"])
          .proposals.filter(({ suggestedBy }) => suggestedBy)
          .map(({ content }) => content),
    };
  };

  const onScreen = async (onTestFinished) => {
    const project = await connected();
    const screen = project.open();
    onTestFinished(screen.close);
    const patience = { timeout: 60_000, interval: 100 };
    const shown = () => screen.text().replace(/\s+/g, " ");
    const shows = (text) => expect.poll(shown, patience).toContain(text);
    const press = async (...keys) => {
      for (const key of keys) {
        // Keys that come at once are taken for pasted text.
        await pause(500);
        screen.press(key);
      }
    };
    await shows(ready);
    return {
      ...project,
      shows,
      press,
      suggest: async (content) => {
        project.willSuggest(content);
        await press("Carry on.", "Enter");
      },
      /** Waits until the model is sent a text. */
      told: (text) => expect.poll(() => project.model.take().join().includes(text), patience).toBe(true),
    };
  };

  it("shows the whole text and its cues, and saves them for the person or the team", async ({ onTestFinished }) => {
    const { box, suggest, shows, press, told, saved, inbox } = await onScreen(onTestFinished);
    const long = textOfLength(fits);
    await suggest(long);
    await shows(`Remember this? ${long}`);
    await shows("Cues: paths: ledger/**; when: refund, discount");
    expect(saved()).toEqual([]);
    await press(...keys.me);
    await told("The person saved it, for themselves.");
    expect(saved()).toMatchObject([{ content: long, ...cues }]);

    await suggest(rule);
    await shows(`Remember this? ${rule}`);
    await press(...keys.team);
    await told("The person saved it, for the team.");
    box.commit();
    expect(box.git("grep", "-h", "whole cents")).toContain(rule);
    expect(inbox()).toEqual([]);
  });

  it("saves nothing on no, and does not ask again", async ({ onTestFinished }) => {
    const { model, willSuggest, suggest, shows, press, saved, inbox } = await onScreen(onTestFinished);
    await suggest(rule);
    await shows("Save it for");
    willSuggest(rule);
    await press(...keys.no);
    // The second call is answered with no key pressed.
    await expect
      .poll(() => model.take().some((request) => request.split("turned this down").length === 3), { timeout: 60_000 })
      .toBe(true);
    expect([saved(), inbox()]).toEqual([[], []]);
  });

  it("saves nothing on Enter alone", async ({ onTestFinished }) => {
    const { suggest, shows, press, told, saved } = await onScreen(onTestFinished);
    await suggest(rule);
    await shows("Save it for");
    await press("Enter", "Enter");
    await (agent === "claude" ? shows("This field is required") : told("turned this down"));
    expect(saved()).toEqual([]);
  });

  it("leaves in the inbox what is cancelled, and what it could not show whole", async ({ onTestFinished }) => {
    const { suggest, shows, press, told, saved, inbox } = await onScreen(onTestFinished);
    await suggest(rule);
    await shows("Save it for");
    await press("Escape");
    await told("The person did not answer.");
    await suggest(textOfLength(tooLong));
    await told("too long for their form");
    expect([saved(), inbox().sort()]).toEqual([[], [rule, textOfLength(tooLong)]]);
  });

  it("leaves the suggestion in the inbox when headless", async () => {
    const { willSuggest, run, saved, inbox } = await connected();
    willSuggest(rule);
    expect((await run("Carry on.")).at(-1)).toContain("The person did not answer.");
    expect([saved(), inbox()]).toEqual([[], [rule]]);
  });
});
