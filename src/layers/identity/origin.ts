/** An origin URL without its user, password or query, where tokens are put. */
export const withoutCredentials = (origin: string): string =>
  origin
    .replace(/^([a-z][\w+.-]*:\/\/)(?!git@[^@]*$).*@/is, "$1")
    .replace(/^[^/@:]+:[^/@]+@/, "")
    .replace(/\?.*$/s, "");

/** Captures the host, port and path of a URL or an scp-style address. */
const address = /^(?:[\w+]+:\/\/)?(?:[^@/]+@)?([^:/]+)(?:(:\d+)\/|[:/])\/?(.+?)(?:\.git)?\/?$/;

/** A relative origin has the same text in many repositories, but points somewhere different from each. */
export const isRelativePath = (origin: string): boolean => !/^(?:[\\/~]|[^/]*:)/.test(origin);

const partsOf = (origin: string): ReadonlyArray<string | undefined> =>
  isRelativePath(origin) ? [] : (address.exec(withoutCredentials(origin))?.slice(1) ?? []);

/** Equal for two URLs that differ only in protocol, user, port, case or ending. "" for a local path. */
export const remoteOf = (origin: string): string => {
  const [host, , path] = partsOf(origin);
  return host === undefined ? "" : `${host}/${path}`.toLowerCase();
};

/** The usual SSH and HTTPS spellings of one remote. */
export const urlVariants = (origin: string): ReadonlyArray<string> => {
  const [host, port = "", path] = partsOf(origin);
  if (host === undefined) return [];
  const urls = ["ssh://git@", "https://", "http://"].flatMap((start) => [
    `${start}${host}/${path}`,
    `${start}${host}${port}/${path}`,
  ]);
  return [`git@${host}:${path}`, ...urls].flatMap((form) => [form, `${form}.git`, `${form}/`]);
};
