import { binaryName } from "../../schema/agents.js";
import { type Fields, fieldsOf, itemsOf, textOf } from "../../schema/text/json.js";
import { parseSettingsFile } from "../settings/json-edit.js";

/** The timeouts that releases up to 0.2.0 wrote, in seconds or milliseconds. */
export const isOldTimeout = (value: unknown): boolean => value === 10 || value === 10_000;

/** Releases up to 0.2.0 sent tool events to the server, through a kind of hook that older agents refuse. */
export const isServerHandler = ({ server, type }: Fields): boolean => server === binaryName && type !== "command";

/** Whether a settings file or a plugin holds hooks that an earlier release wrote. */
export const isOldSetup = (text: string): boolean => {
  if (!text.includes(binaryName)) return false;
  const groups = Object.values(fieldsOf(parseSettingsFile(text)?.hooks))
    .flatMap(itemsOf)
    .map(fieldsOf);
  const isOld = (handler: Fields): boolean =>
    isServerHandler(handler) ||
    (/nanocoder-memory\S* +hook /.test(textOf(handler.command)) && isOldTimeout(handler.timeout ?? handler.timeoutSec));
  return (
    text.includes("{ timeout: 5000,") ||
    groups.flatMap((group) => [group, ...itemsOf(group.hooks).map(fieldsOf)]).some(isOld)
  );
};
