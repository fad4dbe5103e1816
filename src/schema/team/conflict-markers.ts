/** What a line is in a file that may hold git's conflicts. Only the diff3 style has a "base". */
export type LineRole = "plain" | "ours" | "base" | "theirs" | "marker";

const marker = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;

/** A `|||||||` opens a base only inside a conflict, and if `=======` closes it. Any other is an ordinary, bad line. */
export const rolesOf = (lines: ReadonlyArray<string>): ReadonlyArray<LineRole> => {
  const signs = lines.map((line) => (marker.test(line) ? line.charAt(0) : ""));
  let role: LineRole = "plain";
  const isClosed = (base: number): boolean => {
    let next = base + 1;
    while (signs[next] === "") next++;
    return signs[next] === "=";
  };
  return signs.map((sign, at) => {
    if (sign === "" || (sign === "|" && !(role === "ours" && isClosed(at)))) return role;
    role = sign === "<" ? "ours" : sign === "|" ? "base" : sign === "=" ? "theirs" : "plain";
    return "marker";
  });
};
