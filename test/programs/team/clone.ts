import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { contents } from "../../support/records.js";
import { sandbox } from "../../support/sandbox.js";

export const folder = ".agents/memory";
export const file = `${folder}/rules.md`;
export const fact = "Deploys go out on Monday.";
export const secret = "The deploy password is FAKEpw123";
export const conflict = "<<<<<<< a\n- Deploys need a tag.\n=======\n- Deploys need a review.\n>>>>>>> b\n";

/** A repository with these files committed, in which Claude Code's hook can be run. */
export const clone = (files = {}) => {
  const box = sandbox();
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  if (Object.keys(files).length > 0) box.commit();
  const hook = async (event) => {
    const input = JSON.stringify({ session_id: "s", cwd: box.cwd, ...event });
    const reply = JSON.parse((await box.run(["hook", "claude"], { input })).stdout || "{}");
    return { context: reply.hookSpecificOutput?.additionalContext ?? "", notice: reply.systemMessage ?? "" };
  };
  const teamFiles = () =>
    (existsSync(join(box.cwd, folder)) ? readdirSync(join(box.cwd, folder)) : []).map((name) => `${folder}/${name}`);
  return {
    ...box,
    teamFiles,
    teamText: () => teamFiles().map(box.read).join(""),
    /** All that a command prints. */
    said: async (...args) => box.run(args).then(({ stdout, stderr }) => stdout + stderr),
    save: async (...args) => (await box.json(["remember", ...args])).memory.id,
    listed: async (...args) => contents(await box.json(["list", ...args])).sort(),
    idOf: async (text, ...args) => (await box.json(["list", ...args])).find(({ content }) => content.includes(text)).id,
    prompt: (prompt, more = {}) => hook({ prompt, ...more }),
    readFile: (file_path) => hook({ hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path } }),
  };
};

export const follower = async (files = {}) => {
  const box = clone(files);
  await box.run(["team", "on"]);
  return box;
};
