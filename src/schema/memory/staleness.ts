import type { Citation, Staleness } from "../memory.js";
import { oneLine } from "../text/text.js";

const maxCited = 10;

/** Git's own name for the commit before the first. */
export const noCommit: string = "0".repeat(40);

export const isCommit = (text: string): boolean => /^[\da-f]{4,64}$/i.test(text);

/** False for a path that could lead out of the repository. */
const isRepoRelative = (path: string): boolean =>
  !/^(?:[\\/]|[A-Za-z]:)/.test(path) && !path.split(/[\\/]/).includes("..");

/** Words that could name a file. A lower-case word with no dot or slash is prose, even if a file has that name. */
export const pathsNamedIn = (content: string): ReadonlyArray<string> =>
  content
    .replaceAll("\\", "/")
    .split(/[\s`"'’<>,;:#*!?、。，：（）]+/)
    .flatMap((word) => [word, word.replace(/^[([]+|[.)\]]{1,8}$/g, ""), ...word.split(/[^ -~]+/)])
    .map((word) => word.replace(/^@?(?:\.\/)?/, ""))
    .filter((word) => /[./]\S|^[A-Z]/.test(word) && isRepoRelative(word));

/** The files of a citation that are checked for changes. A citation may come from a clone, so it is not trusted. */
export const watchedFiles = ({ files }: Citation): ReadonlyArray<readonly [path: string, hash: string]> =>
  Object.entries(files)
    .filter(([path]) => isRepoRelative(path))
    .slice(0, maxCited);

const endsIn = (path: string, name: string): boolean => `/${path}`.endsWith(`/${name}`);

/** The words with which the content names a path, if it does. */
export const citedAs = (content: string, path: string): string | undefined => {
  // A path with a space in it is never one word.
  if (/\s/.test(path) && /[./]\S/.test(path) && content.includes(path)) return path;
  return pathsNamedIn(content)
    .filter((name) => endsIn(path, name))
    .sort((a, b) => b.length - a.length)[0];
};

const only = (files: ReadonlyArray<string>): string | undefined => (files.length === 1 ? files[0] : undefined);

/** Picks the file in `folder`, or the only one beneath it, or the first in a parent folder, or the only match. */
const nearest = (name: string, files: ReadonlyArray<string>, folder: string): string | undefined => {
  const parts = folder.split("/").filter(Boolean);
  const [inFolder, ...above] = [...parts, name].map((_, up) => [...parts.slice(0, parts.length - up), name].join("/"));
  const beneath = only(files.filter((file) => file.startsWith(`${folder}/`)));
  // A full path from the repository's root wins.
  const whole = name.includes("/") ? name : undefined;
  return [whole, inFolder, beneath, ...above].find((file) => file && files.includes(file)) ?? only(files);
};

/** The files that the names refer to, as seen from `folder`. */
export const resolvePaths = (
  names: ReadonlyArray<string>,
  files: ReadonlyArray<string>,
  folder = "",
  preferred: ReadonlyArray<string> = [],
): ReadonlyArray<string> => {
  const endings = new Map<string, Array<string>>(names.map((name) => [name, []]));
  for (const file of new Set(files)) {
    const parts = file.split("/");
    for (const start of parts.keys()) endings.get(parts.slice(start).join("/"))?.push(file);
  }
  const meant = [...endings].flatMap(([name, found]) => {
    const kept = found.filter((file) => preferred.includes(file));
    return nearest(name, kept.length > 0 ? kept : found, folder) ?? [];
  });
  return [...new Set(meant)].slice(0, maxCited);
};

/** The missing files that the text still points at. A name that has followed its file to a new folder is not one. */
export const deadPaths = ({ deleted, moved = [] }: Staleness, fresh: Citation | undefined): ReadonlyArray<string> =>
  deleted.filter((name) => !moved.some(({ from, to }) => from === name && fresh?.files[to] !== undefined));

/** The `fresh` citation plus the dead paths. It keeps the old commit, from which those can be traced. */
export const keepWatching = (old: Citation, dead: ReadonlyArray<string>, fresh: Citation | undefined): Citation => {
  const kept = watchedFiles(old).filter(([path]) => dead.some((name) => endsIn(path, name)));
  return { ...old, files: Object.fromEntries([...kept, ...Object.entries(fresh?.files ?? {})].slice(0, maxCited)) };
};

/** Names up to three files, with the verb for one file or for many. */
const clause = (files: ReadonlyArray<string>, ofOne: string, ofMany: string): ReadonlyArray<string> => {
  const more = files.length > 3 ? ` and ${files.length - 3} more` : "";
  return files.length === 0 ? [] : [`${files.slice(0, 3).join(", ")}${more} ${files.length === 1 ? ofOne : ofMany}`];
};

/** The warning for a prompt. Changed and deleted files have Nanocoder's wording. */
export const staleWarning = ({
  commit,
  changed,
  deleted,
  moved = [],
  elsewhere = [],
  untraced = [],
  unexplained = [],
}: Staleness): string => {
  const left = moved.map(({ from }) => from);
  const gone = deleted.filter((name) => ![...left, ...elsewhere, ...untraced, ...unexplained].includes(name));
  const events = [
    ...clause(changed, "has changed", "have changed"),
    ...clause(gone, "has been deleted", "have been deleted"),
    ...clause(left, "has been moved", "have been moved"),
    ...clause(untraced, "has been moved or removed", "have been moved or removed"),
  ];
  const what = [
    ...(events.length > 0 ? [`${events.join(" and ")} since`] : []),
    ...clause(elsewhere, "is not on this branch", "are not on this branch"),
    ...clause(unexplained, "is missing", "are missing"),
  ].join(" and ");
  // Markdown records the hashes of files, and no commit.
  const since = commit === noCommit ? "checked earlier" : `recorded at ${commit.slice(0, 7)}`;
  return oneLine(`[WARNING: ${since}, ${what}. Verify before trusting.]`);
};

/** The warning for the person, which also says where files moved. */
export const staleNote = (staleness: Staleness): string =>
  oneLine(
    [staleWarning(staleness), ...(staleness.moved ?? []).map(({ from, to }) => `${from} is now ${to}.`)].join(" "),
  );
