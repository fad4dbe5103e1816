import * as Effect from "effect/Effect";
import { Citations } from "../services/Citations.js";
import { Git } from "../services/Git.js";
import { Machine } from "../services/Machine.js";
import { MemoryStore } from "../services/MemoryStore.js";
import { Recall } from "../services/Recall.js";
import { RepoIdentity } from "../services/RepoIdentity.js";
import { Settings } from "../services/Settings.js";
import { Workspace } from "../services/Workspace.js";
import { makeGitCitations } from "./citations.js";
import { processGit } from "./git.js";
import { nodeMachine } from "./machine.js";
import { makeJsonFileStore } from "./memory-store.js";
import { makeKeywordRecall } from "./recall.js";
import { makeGitRepoIdentity } from "./repo-identity.js";
import { makePreferencesFileSettings } from "./settings.js";
import { makeWorkspace } from "./workspace.js";

// The services are made in a row, not as a graph of layers. Building that graph takes as long as starting Node, and a
// hook would pay for it on every prompt.

export const withNode =
  (cwd: string) =>
  <A, E, R>(effect: Effect.Effect<A, E, R>) =>
    effect.pipe(
      Effect.provideServiceEffect(Workspace, makeWorkspace(cwd)),
      Effect.provideServiceEffect(Machine, Effect.sync(nodeMachine)),
      Effect.provideService(Git, processGit),
    );

/** Each service may use those below it. */
export const withCore = <A, E, R>(effect: Effect.Effect<A, E, R>) =>
  effect.pipe(
    Effect.provideServiceEffect(Recall, makeKeywordRecall),
    Effect.provideServiceEffect(MemoryStore, makeJsonFileStore),
    Effect.provideServiceEffect(Settings, makePreferencesFileSettings),
    Effect.provideServiceEffect(Citations, makeGitCitations),
    Effect.provideServiceEffect(RepoIdentity, makeGitRepoIdentity),
  );
