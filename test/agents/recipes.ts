import { join } from "node:path";

const claudeEnv = (model) => ({
  ANTHROPIC_API_KEY: "made-up",
  ANTHROPIC_BASE_URL: model.url,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_AUTOUPDATER: "1",
});

// How to run each agent headless against the mock model. `run(text, { resume, cwd })` sends one prompt.
// `open()` starts it on a screen instead.
export const recipes = {
  claude: ({ box, model, ask, onScreen, configure }) => ({
    title: "Claude Code",
    serverFile: ".mcp.json",
    read: (path) => ({ tool: "Read", input: { file_path: join(box.cwd, path) } }),
    shell: (command) => ({ tool: "Bash", input: { command } }),
    task: (prompt) => ({
      tool: "Agent",
      input: { description: "Look", prompt, subagent_type: "general-purpose", run_in_background: false },
    }),
    suggest: "mcp__nanocoder-memory__suggest_memory",
    open: () => {
      // A person's answers to the screens of the first start.
      configure(".claude.json", {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["made-up"] },
        projects: { [box.cwd]: { hasTrustDialogAccepted: true, enabledMcpjsonServers: ["nanocoder-memory"] } },
      });
      return onScreen(
        "claude",
        ["--permission-mode", "default", "--allowedTools", "mcp__nanocoder-memory"],
        claudeEnv(model),
      );
    },
    run: (text, { resume, cwd, args = [] } = {}) =>
      ask("claude", ["--allowedTools", "Bash,mcp__nanocoder-memory", ...args, ...(resume ? ["-c"] : []), "-p", text], {
        cwd,
        env: claudeEnv(model),
      }),
  }),
  codex: ({ box, model, ask, onScreen, configure }) => {
    configure(
      ".codex/config.toml",
      `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
model_providers.mock = { name = "mock", base_url = "${model.url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
notice.model_migrations = { "gpt-5.5" = "gpt-6-sol" }
analytics = { enabled = false }
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false }
projects.${JSON.stringify(box.cwd)} = { trust_level = "trusted" }
`,
    );
    // A person approves the hook in Codex's own screen. The flag stands in for that, for our hook in this scratch home.
    const exec = ["exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust"];
    return {
      title: "Codex",
      serverFile: ".codex/config.toml",
      read: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}` } }),
      shell: (command) => ({ tool: "exec_command", input: { cmd: command } }),
      suggest: "suggest_memory",
      namespace: "mcp__nanocoder_memory",
      open: () => onScreen("codex", exec.slice(1), { MOCK_KEY: "made-up" }),
      run: (text, { resume } = {}) =>
        ask("codex", [...exec, ...(resume ? ["resume", "--last"] : []), text], { env: { MOCK_KEY: "made-up" } }),
    };
  },
  copilot: ({ box, model, ask }) => ({
    title: "Copilot CLI",
    serverFile: ".mcp.json",
    read: (path) => ({ tool: "view", input: { path: join(box.cwd, path) } }),
    shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
    task: (prompt) => ({
      tool: "task",
      input: { name: "look", description: "Look", prompt, agent_type: "general-purpose", mode: "sync" },
    }),
    suggest: "nanocoder-memory-suggest_memory",
    run: (text, { resume } = {}) =>
      ask("copilot", ["-s", ...(resume ? ["--continue"] : []), "-p", text], {
        env: {
          COPILOT_OFFLINE: "true",
          COPILOT_AUTO_UPDATE: "false",
          COPILOT_MODEL: "mock",
          COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
          COPILOT_PROVIDER_API_KEY: "made-up",
          COPILOT_ALLOW_ALL: "true",
          // It unpacks itself there, which takes a while.
          XDG_CACHE_HOME: join(process.env.SCRATCH_ROOT, "cache"),
        },
      }),
  }),
  gemini: ({ model, ask, configure }) => {
    configure(".gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-flash" },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    });
    const env = {
      GEMINI_API_KEY: "made-up",
      GOOGLE_GEMINI_BASE_URL: model.url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "1",
    };
    return {
      title: "Gemini CLI",
      serverFile: ".gemini/settings.json",
      read: (file_path) => ({ tool: "read_file", input: { file_path } }),
      shell: (command) => ({ tool: "run_shell_command", input: { command } }),
      task: (prompt) => ({ tool: "invoke_agent", input: { agent_name: "generalist", prompt } }),
      suggest: "mcp_nanocoder-memory_suggest_memory",
      run: (text, { resume } = {}) =>
        ask("gemini", ["--approval-mode", "yolo", ...(resume ? ["--resume", "latest"] : []), "-p", text], { env }),
    };
  },
  opencode: ({ box, model, ask, configure }) => {
    configure(".config/opencode/opencode.json", {
      model: "mock/mock",
      share: "disabled",
      enabled_providers: ["mock"],
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${model.url}/v1`, apiKey: "made-up" },
          models: { mock: {} },
        },
      },
    });
    const off = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"].map((name) => [
      `OPENCODE_DISABLE_${name}`,
      "1",
    ]);
    const env = { ...Object.fromEntries(off), npm_config_offline: "true" };
    return {
      title: "opencode",
      serverFile: "opencode.json",
      read: (path) => ({ tool: "read", input: { filePath: join(box.cwd, path) } }),
      shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
      task: (prompt) => ({ tool: "task", input: { description: "Look", prompt, subagent_type: "general" } }),
      suggest: "nanocoder-memory_suggest_memory",
      run: (text, { resume } = {}) => ask("opencode", ["run", ...(resume ? ["--continue"] : []), text], { env }),
    };
  },
  pi: ({ model, ask, configure }) => {
    configure(".pi/agent/settings.json", { defaultProvider: "mock", defaultModel: "mock" });
    configure(".pi/agent/models.json", {
      providers: {
        mock: { baseUrl: `${model.url}/v1`, api: "openai-completions", apiKey: "made-up", models: [{ id: "mock" }] },
      },
    });
    return {
      title: "pi",
      serverFile: ".pi/mcp.json",
      read: (path) => ({ tool: "read", input: { path } }),
      shell: (command) => ({ tool: "bash", input: { command } }),
      suggest: "mcp__nanocoder_memory__suggest_memory",
      run: (text, { resume } = {}) =>
        ask("pi", ["-a", ...(resume ? ["-c"] : []), "-p", text], { env: { PI_OFFLINE: "1" } }),
    };
  },
  qwen: ({ box, model, ask, configure }) => {
    configure(".qwen/settings.json", {
      security: { auth: { selectedType: "openai" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
      ui: { enableFollowupSuggestions: false },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
    });
    const env = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: "made-up", OPENAI_MODEL: "mock" };
    return {
      title: "Qwen Code",
      serverFile: ".qwen/settings.json",
      read: (path) => ({ tool: "read_file", input: { file_path: join(box.cwd, path) } }),
      shell: (command) => ({ tool: "run_shell_command", input: { command, is_background: false } }),
      suggest: "mcp__nanocoder-memory__suggest_memory",
      approve: () => ask("qwen", ["mcp", "approve", "nanocoder-memory"], { env }),
      run: (text, { resume } = {}) =>
        ask("qwen", ["--approval-mode", "yolo", ...(resume ? ["--continue"] : []), "-p", text], { env }),
    };
  },
};
