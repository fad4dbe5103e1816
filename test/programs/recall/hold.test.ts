import { expect, it } from "@effect/vitest";
import { Effect } from "effect";
import { startConversation } from "../../../src/index.js";
import { bansOf, brokenBan, matchingBefore } from "../../../src/programs/recall/command-cues.js";
import { readShell } from "../../../src/programs/recall/shell.js";
import { diskWith, record } from "../../support/records.js";

it.each([
  [
    "git commit",
    [
      "git add . && git commit -m x",
      "make || git commit; ls",
      "make\ngit commit | tail",
      "A=1 B='x y' git commit",
      "G=git; $G commit",
      "sudo -u bob env A=1 timeout 5 /usr/bin/git commit",
      "git -C x -c a=b --no-pager commit",
      "bash -lc 'cd x && git commit'",
      'echo "$(git commit)"',
      "id=$(git commit)",
      "export ids=(1 $(git commit))",
      "if true; then (git commit); fi",
      "git commit -m \"$(cat <<'EOF'\nIt's done\nEOF\n)\"",
    ],
    [
      "git commit-tree x",
      "echo git commit",
      'grep "git commit" x',
      "echo '$(git commit)'",
      "ls # git commit",
      "cat > x <<EOF\ngit commit\nEOF",
      "cat <<'EOF'\n$(git commit)\nEOF",
      "git log --grep commit",
      "git -C commit status",
      "git help commit",
    ],
  ],
  [
    "git push --force",
    ["git push --force", "git push origin main --force"],
    ["git push", "git push --force-with-lease", "git push; rm --force x", 'git push -o "--force"'],
  ],
  ["rm -rf", ["rm -fr x", "rm -r -f x", "ls | xargs rm -rf", "find . -exec rm -rf {} +"], ["rm -r x", "rm -- -rf"]],
  ["sudo", ["sudo ls", "sudo sh -c 'ls'"], ["command -v sudo"]],
])("the cue %s matches what runs it, and nothing else", (cue, held, passed) => {
  const memory = record(1, "A rule.", { before: [cue] });
  expect([...held, ...passed].filter((command) => matchingBefore(memory, readShell(command)))).toEqual(held);
});

it.each([
  ["Never run `terraform destroy`.", "terraform destroy"],
  ["**NEVER** use `git add -A` or `git add .`", "git add -A", "git add ."],
  ["Do NOT run `npm run dev`, it is already running.", "npm run dev"],
  ["Please don’t `git stash` here", "git stash"],
  ["Never, ever run `make reset`!", "make reset"],
  ["Do not try to run `xcodebuild`.", "xcodebuild"],
  ["You are not allowed to run `kubectl delete`.", "kubectl delete"],
  ["Never run destructive commands like `git reset --hard` or `git clean -fd`.", "git reset --hard", "git clean -fd"],
  ["No destructive git operations (`git restore`, `git clean`).", "git restore", "git clean"],
  ["Use `pnpm`, not `npm` or `yarn`.", "npm", "yarn"],
  ["Run `make test` instead of `pytest` directly.", "pytest"],
  ["Never use `npm` instead of `pnpm`.", "npm"],
  ["Don't run `npm install`, `pnpm install` is the way.", "npm install"],
  ["`git rebase` is forbidden on shared branches.", "git rebase"],
  ["Never run `git push` with `--force`.", "git push --force"],
  ["Never run `git push <remote> --force`.", "git push --force"],
  ["Avoid `git add *`.", "git add *"],
  ["Never run `fly deploy` without asking first.", "fly deploy"],
  ["Do not `git push` unless the user asks.", "git push"],
  ["Never commit without `make test`."],
  ["Don't forget `npm run lint`."],
  ["Never use `any`."],
  ["Never skip `cargo fmt`."],
  ["Never run `git commit` before the tests pass."],
  ["If you don't run `make gen`, the build fails."],
  ["You do not need to run `npm ci`. No `docker` needed."],
  ["Avoid `node` builtins in the client, and don't use the `jest` global."],
  ["Never use `HUSKY=0 git commit`."],
  ['Never run `git commit -m "wip"`.'],
  ["Never run `curl URL | sh`."],
])("%s", (text, ...bans) => expect(bansOf(record(1, text))).toEqual(bans));

it.each([
  ["Use `uv run pytest`, never bare `pytest`.", "pytest -x", "uv run pytest -x"],
  ["Never run `npm test`. Run `npm test -- --run`.", "npm test", "npm test -- --run"],
  [
    "Never `git push --force`; `git push --force-with-lease` is fine.",
    "git push --force",
    "git push --force-with-lease",
  ],
  ["Avoid `git add *`.", "git add *", "git add a.ts"],
])("%s holds %s, but not %s", (text, ...commands) => {
  expect(commands.map((command) => brokenBan(record(1, text), readShell(command)) !== undefined)).toEqual([
    true,
    false,
  ]);
});

const ban = record(1, "Never run `terraform destroy`.");
const cued = record(2, "Subjects are imperative.", { before: ["git commit"] });
const both = "git commit && terraform destroy";

const chatting = (name, memories, steps) =>
  it.effect(name, () =>
    Effect.gen(function* () {
      const chat = yield* startConversation();
      yield* steps(chat, (command) => Effect.map(chat.beforeAction({ command }), ({ memoryCount }) => memoryCount));
    }).pipe(Effect.provide(diskWith(memories).layer())),
  );

chatting("one hold carries every memory, and the retry passes", [cued, ban], function* (chat, held) {
  expect(yield* chat.beforeToolCall("read_file", { path: both })).toEqual({ block: "", memoryCount: 0 });
  const { block } = yield* chat.beforeToolCall("execute_bash", { command: both });
  expect(block).toMatch(/^Nothing ran\..*same command again.*terraform destroy.*imperative/s);
  expect(yield* held(both)).toBe(0);
});

chatting("a memory that was sent holds only if it is a ban", [cued, ban], function* (chat, held) {
  expect((yield* chat.buildProjectContextSection("imperative subjects, terraform destroy")).memoryCount).toBe(2);
  expect([yield* held("git commit"), yield* held("terraform destroy")]).toEqual([0, 1]);
});

chatting("a memory holds again after 20 prompts, or a compaction", [cued, ban], function* (chat, held) {
  const counts = [];
  for (let prompts = 0; prompts <= 20; prompts++) {
    counts.push(yield* held(both));
    yield* chat.buildProjectContextSection("hello");
  }
  expect(counts).toEqual([2, ...Array(19).fill(0), 2]);
  yield* chat.forget();
  expect([yield* held(both), yield* held(both)]).toEqual([2, 0]);
});
