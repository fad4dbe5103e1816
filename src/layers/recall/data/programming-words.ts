/** Words that are rare in English but stand in most code and logs, and so say little about the subject. */
export const programmingWords: ReadonlyArray<string> = `
api app args async await bool boolean bin cmd com config const ctx debug def dev dir dist err exception false func
goroutine http https id import index info init int internal js json lib localhost main method module modules msg nil
null obj org packages param params py repo req res rs runtime self src stack stderr stdout str struct tmp trace
traceback ts tsx undefined url usr util utils var void warn www`
  .trim()
  .split(/\s+/);
