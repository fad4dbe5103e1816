import type * as Layer from "effect/Layer";
import type { BackgroundOptions } from "../../schema/host-options.js";
import type { Reading, WithServices } from "../../services/capabilities.js";
import { layerNode } from "../platform/node.js";
import { layerCallbacks } from "../platform/notifier.js";
import { core } from "./core.js";

/** Silent and read-only. Recall on the part of the task that varies. */
export const layer = ({
  cwd,
  projectRoot = cwd,
  onWarning,
  services,
}: BackgroundOptions & WithServices = {}): Layer.Layer<Reading> =>
  core(layerNode(projectRoot), layerCallbacks(undefined, onWarning), services);
