/** Builds a pattern from a list split at commas and line breaks. Apostrophes are optional: people omit them. */
export const alternatives = (list: string): string =>
  `(?:${list
    .trim()
    .split(/\s*(?:,\s|\n)\s*/)
    .join("|")
    .replaceAll("'", "['’]?")})`;

export const anywhere = (list: string): RegExp => new RegExp(`\\b${alternatives(list)}(?!\\w)`, "i");

export const atStart = (list: string): RegExp => new RegExp(`^${alternatives(list)}(?![\\w'’])`, "i");

// Lines that were pasted from a terminal or an editor, without a fence around them.

export const logLine =
  /^(?:\$ |[#%] |at \S+ \(|at \S+:\d|File "|Traceback|\[?\d{4}-\d\d-\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|PASS)\b|npm (?:ERR|WARN|error)|[\w.]{0,80}(?:Error|Exception)(?:\[\w+\])?:|(?:error|warning|panic|fatal)(?:\[\w+\])?:|\S{1,200}:\d+:|[^\s:]{1,80}:[^\s:]{1,80}: |diff --git|@@|\/\/|\/\*|-->|[<|])/;

export const codeLine = /[{}]$|^[)\]}]|[)\]\d"'];$|^(?:import|export|const|let|def|func|return) .*[=(;"']/;
