import * as Context from "effect/Context";
import type * as Effect from "effect/Effect";
import type { FileUnreadable, WriteError } from "../schema/errors.js";
import type { SettingName, SettingsReport, SettingValue } from "../schema/settings.js";
import type { WriteAccess } from "./WriteAccess.js";

export class Settings extends Context.Tag("nanocoder-memory/Settings")<
  Settings,
  {
    /** Always current: another process's change shows on the next read. */
    readonly read: Effect.Effect<SettingsReport, FileUnreadable>;
    readonly write: (name: SettingName, value: SettingValue) => Effect.Effect<void, WriteError, WriteAccess>;
  }
>() {}
