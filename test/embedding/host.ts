// Stands in for the parts of Nanocoder that the guide uses, with their signatures.

export interface ReactElement {
  readonly type: "info" | "success" | "error";
  readonly text: string;
}

interface Message {
  role: "user" | "assistant";
  content: string;
}

interface Command {
  name: string;
  description: string;
  // biome-ignore lint/suspicious/noConfusingVoidType: this is Nanocoder's signature
  handler: (args: string[], messages: Message[], metadata: { model: string }) => Promise<ReactElement | void>;
}

export const infoMsg = (text: string, _name: string): ReactElement => ({ type: "info", text });
export const successMsg = (text: string, _name: string): ReactElement => ({ type: "success", text });
export const errorMsg = (text: string, _name: string): ReactElement => ({ type: "error", text });

export const registered: Command[] = [];
export const commandRegistry = { register: (commands: Command[]): void => void registered.push(...commands) };

export const shown: string[] = [];
export const logInfo = (text: string): void => void shown.push(text);

export interface SubagentTask {
  description: string;
  prompt?: string;
  context?: { trigger?: { payload: Record<string, unknown> } };
}
