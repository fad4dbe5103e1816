import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { binaryName, type Connection, type HookFailure, type Readiness } from "../../schema/agents.js";
import { fileAndLine } from "../../schema/memory/markdown.js";
import { earlierPoolWarning, type Project } from "../../schema/project.js";
import { clampWarning, parseSettingName, type SettingsReport, settingNames } from "../../schema/settings.js";
import { counted } from "../../schema/text/text.js";
import { AgentSettings } from "../../services/AgentSettings.js";
import { readPools } from "../../services/Pools.js";
import { displayOptions, projectMemories, visiblePools } from "../memories/pools.js";
import { findGoneGlobs, goneGlobMessage } from "../memories/review-findings.js";
import { readSettings, setSetting } from "../memories/settings.js";
import { status } from "../memories/status.js";
import { connections, readiness } from "../setup/connections.js";
import { agentsInUse } from "../setup/setup.js";
import { coverageOf, missingRulesHints, teamStatus, unreadHints } from "../team/status.js";
import { type Command, command, noArgs, takes } from "./command.js";
import { okReport } from "./reports.js";
import { partNames } from "./setup.js";

const settingRows = (settings: SettingsReport): ReadonlyArray<string> => [
  `Settings  ${settings.file}`,
  ...settingNames.map((name) => {
    const setting = settings[name];
    const source = setting.source === "default" ? "default" : `${setting.source} preferences`;
    const clamping = setting._tag === "Clamped" ? `, clamped from ${setting.requested}` : "";
    return `  ${name.padEnd(10)}${String(setting.value).padEnd(10)}${source}${clamping}`;
  }),
];

export const configCommand: Command = command({
  name: "config",
  args: takes("[KEY [VALUE]]", 0, 2),
  summary: "Show or set enabled, budget, limit or matching",
  note: [
    "enabled    true or false",
    "budget     Tokens for a prompt, 40-4000. The totals for actions follow it",
    "limit      The most memories at a time, 1-50",
    "matching   strict, or adaptive for long prompts",
  ].join("\n"),
  example: "config budget 480",
  choices: settingNames,
  options: {},
  run: ({ words: [key, value] }) =>
    Effect.gen(function* () {
      const settings = yield* readSettings;
      const { warnings } = settings;
      if (key === undefined) return { shown: settings, rows: settingRows(settings), warnings };
      const name = yield* parseSettingName(key);
      const setting = settings[name];
      if (value === undefined) return { shown: setting, rows: [String(setting.value)], warnings };
      const outcome = yield* setSetting(name, value);
      return {
        shown: { ...outcome, key: setting.key },
        rows: [`${setting.key} = ${outcome.value}`],
        warnings: outcome._tag === "Clamped" ? [clampWarning(name, outcome)] : [],
      };
    }),
  json: ({ shown }) => shown,
  report: ({ rows, warnings }) => Effect.succeed({ ok: true, rows, warnings }),
});

const kinds: Readonly<Record<Project["kind"], string>> = {
  origin: "git origin",
  repository: "git repository with no origin, or a relative one",
  directory: "not a git repository",
};

const verdicts: Readonly<Record<Readiness["recalls"], string>> = { yes: "yes", no: "no", unproven: "not seen yet" };

const agentRows = (
  connected: ReadonlyArray<Connection>,
  all: ReadonlyArray<Readiness>,
  fromOwnNotes: Readonly<Record<string, number>>,
): ReadonlyArray<string> => [
  "Would a prompt typed here get memories?",
  ...all.flatMap(({ agent, recalls, todo, lastCalled }) => {
    const setups = connected
      .filter((one) => one.agent === agent)
      .map(({ scope, parts }) => `${scope}: ${parts.map((part) => partNames[part]).join(", ")}`);
    const details = [
      ...setups,
      ...(lastCalled ? [`last called ${lastCalled.slice(0, 16).replace("T", " ")} UTC`] : []),
    ];
    const own = fromOwnNotes[agent]
      ? `It has ${counted(fromOwnNotes[agent])} from its own notes files, so we do not send those.`
      : "";
    const [first = "", ...more] = [details.join("; "), todo ?? "", own].filter(Boolean);
    return [
      `  ${agent.padEnd(10)}${verdicts[recalls].padEnd(14)}${first}`,
      ...more.map((line) => `${" ".repeat(26)}${line}`),
    ];
  }),
];

const failureRows = (failure: HookFailure | null): ReadonlyArray<string> =>
  failure ? [`Last hook failure: ${failure.time}, ${failure.agent}, in ${failure.directory}`, failure.message] : [];

export const statusCommand: Command = command({
  name: "status",
  args: noArgs,
  summary: "Show the settings, and whether each agent is connected",
  example: "status",
  options: {},
  run: () =>
    Effect.gen(function* () {
      const { agents, lastHookFailure } = yield* AgentSettings;
      const found = yield* status;
      const global = yield* readPools((yield* visiblePools).filter(({ kind }) => kind === "global"));
      const team = yield* teamStatus;
      const connected = yield* connections;
      const inUse = agents.filter(({ name }) => connected.some(({ agent }) => agent === name));
      const goneGlobs = (yield* findGoneGlobs((yield* projectMemories).memories)).filter(
        ({ isElsewhere }) => !isElsewhere,
      );
      const { shortId } = yield* displayOptions;
      return {
        ...found,
        team: { isFollowed: team.isFollowed, count: team.memories.length, unread: team.unread },
        warnings: [
          ...found.warnings,
          ...global.warnings,
          ...(team.isFollowed ? team.warnings : []),
          ...goneGlobs.map(
            (gone) =>
              `${gone.place ? fileAndLine(gone.place) : shortId(gone.memories[0].id)}: ${goneGlobMessage(gone)}`,
          ),
        ],
        hints: [...(yield* missingRulesHints(inUse, team)), ...unreadHints(team)],
        globalCount: global.memories.length,
        agents: connected,
        fromOwnNotes: Object.fromEntries(
          yield* Effect.forEach(team.isFollowed ? inUse : [], (agent) =>
            Effect.map(coverageOf(agent, team), ({ loaded }) => [agent.name, loaded] as const),
          ),
        ),
        readiness: yield* readiness(found.settings.enabled.value),
        hookFailure: yield* lastHookFailure,
      };
    }),
  report: (found) =>
    Effect.map(agentsInUse({ scope: "user", remove: false, dryRun: true }), (used) => {
      const isConnected = ({ agent, lastCalled }: Readiness): boolean =>
        lastCalled !== null || found.agents.some((one) => one.agent === agent);
      const [unconnected, connected] = Arr.partition(found.readiness, isConnected);
      const [others, waiting] = Arr.partition(unconnected, ({ agent }) => used.some(({ name }) => name === agent));
      return {
        ...okReport(
          `Scope     ${found.scope} (${kinds[found.kind]})`,
          `File      ${found.file}`,
          `Memories  ${found.count} of ${found.cap}${found.pinned > 0 ? `, ${found.pinned} pinned` : ""}`,
          ...(found.team.isFollowed ? [`Team      on, ${counted(found.team.count)}`] : []),
          ...(!found.team.isFollowed && found.team.count > 0
            ? [`Team      off, ${counted(found.team.count)}. Follow them with: ${binaryName} team on`]
            : []),
          ...(found.globalCount > 0 ? [`Global    ${counted(found.globalCount)}`] : []),
          ...settingRows(found.settings),
          ...agentRows(found.agents, [...connected, ...waiting], found.fromOwnNotes),
          ...(others.length > 0
            ? [
                `  Not set up: ${others.map(({ agent }) => agent).join(", ")}`,
                `  Connect one with: ${binaryName} setup AGENT`,
              ]
            : []),
          ...found.hints,
          ...failureRows(found.hookFailure),
        ),
        warnings: [...found.warnings, ...found.earlierPools.map(earlierPoolWarning)],
      };
    }),
});
