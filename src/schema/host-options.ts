/** The messages so far, in Nanocoder's, OpenAI's or Anthropic's shape: a live array, or a function that gives them. */
export type ConversationSource =
  ReadonlyArray<unknown> | (() => ReadonlyArray<unknown> | Promise<ReadonlyArray<unknown>>);

export type Listener = (text: string) => unknown;

export interface PlainOptions {
  /** The working directory. The default is the process's. */
  readonly cwd?: string | undefined;
  /** Takes "Recalling N project memories...". The plain host's default is standard error. */
  readonly onNotice?: Listener | undefined;
  /** Takes problems met while reading, each once. The default is standard error, or in the TUI `onNotice`. */
  readonly onWarning?: Listener | undefined;
}

export interface TuiOptions extends PlainOptions {
  readonly conversation?: ConversationSource | undefined;
}

/** The params of an ACP `session/update` notification. */
export interface AcpNotice {
  readonly sessionId: string;
  readonly update: {
    readonly sessionUpdate: "agent_thought_chunk";
    readonly content: { readonly type: "text"; readonly text: string };
  };
}

export interface AcpOptions {
  readonly sessionId: string;
  /** The session's own directory. */
  readonly cwd: string;
  readonly sessionUpdate?: ((notice: AcpNotice) => unknown) | undefined;
  readonly conversation?: ConversationSource | undefined;
}

export interface BackgroundOptions extends Pick<PlainOptions, "cwd"> {
  /** The project's root, wherever the process itself runs. The default is `cwd`. */
  readonly projectRoot?: string | undefined;
  /** For the host's log. Nothing is shown otherwise. */
  readonly onWarning?: Listener | undefined;
}
