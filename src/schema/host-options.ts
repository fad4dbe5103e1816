/** The messages so far, in Nanocoder's, OpenAI's or Anthropic's shape: a live array, or a function that gives them. */
export type ConversationSource =
  ReadonlyArray<unknown> | (() => ReadonlyArray<unknown> | Promise<ReadonlyArray<unknown>>);

export type Listener = (text: string) => unknown;

export interface PlainOptions {
  /** The working directory. The default is the process's. */
  readonly cwd?: string | undefined;
}

export interface TuiOptions extends PlainOptions {
  /** Takes "Recalling N project memories...". */
  readonly onNotice?: Listener | undefined;
  /** Takes problems met while reading, each once. The default is `onNotice`. */
  readonly onWarning?: Listener | undefined;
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

export interface BackgroundOptions extends PlainOptions {
  /** The project's root, wherever the process itself runs. The default is `cwd`. */
  readonly projectRoot?: string | undefined;
  /** For the host's log. Nothing is shown otherwise. */
  readonly onWarning?: Listener | undefined;
}
