import * as Layer from "effect/Layer";
import type { Notifier } from "../../services/Notifier.js";
import type { WriteAccess } from "../../services/WriteAccess.js";
import { type Core, coreOn, type Platform, Writable } from "../core.js";

export type Standalone = Core | WriteAccess;

export const standaloneHost = (
  platform: Layer.Layer<Platform>,
  notifier: Layer.Layer<Notifier>,
): Layer.Layer<Standalone> => Layer.merge(coreOn(platform, notifier), Writable);
