import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import type { Agent } from "../../schema/agents/description.js";
import { agents } from "../../schema/agents/known/index.js";
import type { Place } from "../../schema/agents/setup.js";
import type { GitUnavailable, ReadError } from "../../schema/errors.js";
import type { NotesFile } from "../../schema/proposals/proposals.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import type { Reading } from "../../services/capabilities.js";
import { ForAgent, Notes } from "../../services/Notes.js";
import { visibleMemories } from "../memories/pools.js";

/** The agents that the person has used, or that this project has settings for. A host that cannot tell, such as a chat, names them all. */
const personsAgents: Effect.Effect<ReadonlyArray<Agent>, GitUnavailable> = Effect.gen(function* () {
  const settings = Option.getOrUndefined(yield* Effect.serviceOption(AgentSettings));
  if (settings === undefined) return agents;
  const isSetUp = (agent: Agent, place: Place): Effect.Effect<boolean> =>
    Effect.exists(
      [
        agent.folder(place),
        ...agent
          .registrations(place, "project")
          .slice(0, 1)
          .map(({ file }) => file),
      ],
      settings.exists,
    );
  return yield* Effect.filter(agents, (agent) =>
    Effect.flatMap(settings.place(agent.variable), (place) => isSetUp(agent, place)),
  );
});

/** For each notes file, the names of the person's agents that load it when they start in this folder. */
export const agentsLoading = (
  files: ReadonlyArray<NotesFile>,
): Effect.Effect<Readonly<Record<string, ReadonlyArray<string>>>, GitUnavailable, Notes> =>
  Effect.gen(function* () {
    const { filesLoaded } = yield* Notes;
    const folders = files.map(({ folder = "" }) => folder);
    const loaded = yield* Effect.forEach(files.length === 0 ? [] : yield* personsAgents, ({ name, notes }) =>
      Effect.map(filesLoaded({ notes, startedIn: "." }, folders), (files) => ({ name, files })),
    );
    return Object.fromEntries(
      files.map(({ name, file = "" }) => [name, loaded.filter(({ files }) => files.has(file)).map(({ name }) => name)]),
    );
  });

/** How many memories an agent is not sent, because it has them from its own notes. */
export const countFromOwnNotes = ({ notes }: Agent): Effect.Effect<number, ReadError, Reading> =>
  Effect.gen(function* () {
    const { memories } = yield* visibleMemories;
    const { notToSend, stale } = yield* Notes;
    const withheld = memories.filter(yield* notToSend(memories));
    return withheld.length - (yield* stale(withheld)).length;
  }).pipe(Effect.provideService(ForAgent, { notes, startedIn: "." }));
