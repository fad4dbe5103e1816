const maxRecordLength = 8 * 1024 * 1024;

/**
 * Cuts JSON text, as it streams in, into records: the lines of JSON Lines, or the objects of a root array or of a root
 * object's "messages". Only one record is in memory at a time. A broken or huge one is skipped.
 */
export class RecordSplitter {
  /** True once a list of messages has opened that holds nothing but objects. */
  sawList = false;
  #started = false;
  #depth = 0;
  /** The depth at which records open: 0 for lines, 1 in a root array, 2 in "messages". */
  #base = 0;
  #inString = false;
  #escaped = false;
  #record: string | undefined;
  #tail = "";
  readonly #onRecord: (json: string) => void;

  constructor(onRecord: (json: string) => void) {
    this.#onRecord = onRecord;
  }

  push(chunk: string): void {
    let from = 0;
    for (let at = 0; at < chunk.length; at++) {
      const character = chunk[at];
      if (this.#inString) {
        if (character === "\n") this.#abandon();
        else if (this.#escaped) this.#escaped = false;
        else if (character === "\\") this.#escaped = true;
        else if (character === '"') this.#inString = false;
      } else if (character === "{") {
        // In JSON Lines, a brace in the first column starts a record even if the last one never closed.
        if (this.#base === 0 && (chunk[at - 1] ?? this.#tail.at(-1)) === "\n") this.#abandon();
        if (this.#depth++ === this.#base) [this.#record, from] = ["", at];
      } else if (character === "[") {
        this.#openArray(chunk, at);
      } else if ((character === "}" || character === "]") && this.#depth > 0) {
        if (--this.#depth < this.#base) this.#base = 0;
        if (this.#depth === this.#base && this.#record !== undefined) {
          this.#onRecord(this.#record + chunk.slice(from, at + 1));
          this.#record = undefined;
        }
      } else if (character === '"') this.#inString = true;
      else if (this.#depth === this.#base && /[^\s,]/.test(character ?? ""))
        [this.sawList, this.#started] = [false, true];
    }
    if (this.#record !== undefined)
      this.#record = this.#record.length > maxRecordLength ? undefined : this.#record + chunk.slice(from);
    this.#tail = (this.#tail + chunk.slice(-64)).slice(-64);
  }

  #openArray(chunk: string, at: number): void {
    const isRoot = this.#depth === 0 && !this.#started;
    const before = (): string => this.#tail + chunk.slice(0, at);
    const isMessages =
      this.#depth === 1 && this.#base === 0 && /"messages"\s*:\s*$/.test(at < 64 ? before() : chunk.slice(at - 64, at));
    this.#depth++;
    this.#started = true;
    if (isRoot || isMessages) [this.#base, this.#record, this.sawList] = [this.#depth, undefined, true];
  }

  #abandon(): void {
    [this.#depth, this.#record, this.#inString, this.#escaped] = [this.#base, undefined, false, false];
  }
}
