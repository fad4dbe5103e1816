// Lines that were pasted from a terminal or an editor, without a fence around them.

export const logLine =
  /^(?:\$ |[#%] |at \S+ \(|at \S+:\d|File "|Traceback|\[?\d{4}-\d\d-\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|PASS)\b|npm (?:ERR|WARN|error)|[\w.]{0,80}(?:Error|Exception)(?:\[\w+\])?:|(?:error|warning|panic|fatal)(?:\[\w+\])?:|\S{1,200}:\d+:|[^\s:]{1,80}:[^\s:]{1,80}: |diff --git|@@|\/\/|\/\*|-->|[<|])/;

export const codeLine = /[{}]$|^[)\]}]|[)\]\d"'];$|^(?:import|export|const|let|def|func|return) .*[=(;"']/;
