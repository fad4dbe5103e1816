/** An origin URL without its user, password or query, where tokens are put. */
export const withoutCredentials = (origin: string): string =>
  origin
    .replace(/^([a-z][\w+.-]*:\/\/)(?!git@[^@]*$).*@/is, "$1")
    .replace(/^[^/@:]+:[^/@]+@/, "")
    .replace(/\?.*$/s, "");

/** The usual SSH and HTTPS spellings of one remote. */
export const spellingsOf = (origin: string): ReadonlyArray<string> => {
  const address = /^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+\/|[:/])(.+?)(?:\.git)?\/?$/;
  const [, host, path] = address.exec(withoutCredentials(origin)) ?? [];
  if (host === undefined) return [];
  const forms = [
    `git@${host}:${path}`,
    `ssh://git@${host}/${path}`,
    `https://${host}/${path}`,
    `http://${host}/${path}`,
  ];
  return forms.flatMap((form) => [form, `${form}.git`, `${form}/`]);
};
