import type { Drift } from "../schema/memory.js";
import { oneLine } from "./text.js";

export const maxCited = 10;

/** False for a path that could lead out of the repository. */
export const isRepoRelative = (path: string): boolean =>
  !/^(?:[\\/]|[A-Za-z]:)/.test(path) && !path.split(/[\\/]/).includes("..");

/** Words that could name a file. A lower-case word with no dot or slash is prose, even if a file has that name. */
export const pathsNamedIn = (content: string): ReadonlyArray<string> =>
  content
    .replaceAll("\\", "/")
    .split(/[\s`"'’<>,;:#*!?、。，：（）]+/)
    .flatMap((word) => [word, word.replace(/^[([]+|[.)\]]{1,8}$/g, ""), ...word.split(/[^ -~]+/)])
    .map((word) => word.replace(/^@?(?:\.\/)?/, ""))
    .filter((word) => /[./]\S|^[A-Z]/.test(word) && isRepoRelative(word));

/** The tracked files that the names stand for. A partial path counts only when one file ends with it. */
export const resolvePaths = (names: ReadonlyArray<string>, tracked: ReadonlyArray<string>): ReadonlyArray<string> => {
  const endings = new Map<string, Array<string>>(names.map((name) => [name, []]));
  for (const file of tracked) {
    const parts = file.split("/");
    for (const start of parts.keys()) endings.get(parts.slice(start).join("/"))?.push(file);
  }
  const files = [...endings].flatMap(([name, found]) =>
    found.length === 1 ? found : found.filter((file) => file === name && name.includes("/")),
  );
  return [...new Set(files)].slice(0, maxCited);
};

const clause = (files: ReadonlyArray<string>, happened: string): ReadonlyArray<string> => {
  const more = files.length > 3 ? ` and ${files.length - 3} more` : "";
  const verb = files.length === 1 ? "has" : "have";
  return files.length === 0 ? [] : [`${files.slice(0, 3).join(", ")}${more} ${verb} ${happened}`];
};

/** Nanocoder's wording. */
export const driftWarning = ({ commit, changed, deleted }: Drift): string => {
  const what = [...clause(changed, "changed"), ...clause(deleted, "been deleted")].join(" and ");
  return oneLine(`[WARNING: recorded at ${commit.slice(0, 7)}, ${what} since. Verify before trusting.]`);
};
