import * as Layer from "effect/Layer";
import type { PlainOptions } from "../../schema/host-options.js";
import type { WithServices, Writing } from "../../services/capabilities.js";
import { layerNode } from "../platform/node.js";
import { layerCallbacks } from "../platform/notifier.js";
import { core, writable } from "./core.js";

/** For one-shot runs: notices and warnings go to stderr unless the host takes them, and writes are allowed. */
export const layer = ({
  cwd,
  onNotice = console.error,
  onWarning = console.error,
  services,
}: PlainOptions & WithServices = {}): Layer.Layer<Writing> =>
  Layer.merge(core(layerNode(cwd), layerCallbacks(onNotice, onWarning), services), writable);
