/** A memory or a proposal, as a row of a list. */
export interface Item {
  readonly label: string;
  readonly tags: ReadonlyArray<string>;
  readonly text: string;
  readonly notes: ReadonlyArray<string>;
}

/** What to tell the person, before it is laid out for a terminal, as plain text or as Markdown. */
export interface Report {
  /** False when the request was refused, in whole or in part. */
  readonly ok: boolean;
  readonly rows: ReadonlyArray<string | Item>;
  readonly warnings: ReadonlyArray<string>;
  /** The rows are data, and are printed as they are. */
  readonly isVerbatim?: boolean;
}
