// How each agent is driven. All keep their defaults, but for approvals, telemetry and updates, which are off, and a
// window so large that none compacts.
import { join } from "node:path";
import type { ScriptedCall } from "../../packages/testkit/src/index.ts";
import { COMMAND, program } from "../support/places.ts";

export const WINDOW = 10_000_000;

export interface Setting {
  /** The model server, without "/v1". */
  origin: string;
  peers: string;
  /** The folder into which pi2's package was installed. */
  installed: string;
  home: string;
  work: string;
  /** Given for the real day, in which an agent also confines its commands if it can. */
  mcpServer?: { command: string; args: string[] };
}

export interface Agent {
  program: string;
  /** The arguments for one prompt. */
  print(prompt: string, resume: boolean): string[];
  /** The arguments that open its console, and what the screen shows once that takes input. */
  console?: { args: string[]; ready: RegExp };
  /** The `node_modules` of its installation. */
  modules?: string;
  env?: Record<string, string>;
  /** By their paths in its home folder. */
  files?: Record<string, string>;
  shell(command: string): ScriptedCall;
  read(path: string): ScriptedCall;
  write(path: string, content: string): ScriptedCall;
}

export const PEERS = { pi: "@earendil-works/pi-coding-agent@1.10.0", codex: "@openai/codex@0.177.3" };

export const peerProgram = (peers: string, name: string) => join(peers, name, "node_modules/.bin", name);
const peer = (peers: string, name: string) => ({
  program: peerProgram(peers, name),
  modules: join(peers, name, "node_modules"),
});

const tools = (read: string, write: string): Pick<Agent, "shell" | "read" | "write"> => ({
  shell: (command) => ({ name: "bash", input: { command } }),
  read: (path) => ({ name: read, input: { path } }),
  write: (path, content) => ({ name: write, input: { path, content } }),
});

const printWith =
  (flags: string[]): Agent["print"] =>
  (prompt, resume) => [...flags, ...(resume ? ["-c"] : []), "-p", prompt];

function pi2({ origin, installed, mcpServer }: Setting, mode = mcpServer ? "auto" : "yolo"): Agent {
  const flags = ["-e", `${origin}/v1`, "-m", "mock", "--mode", mode];
  return {
    program: COMMAND,
    print: printWith(flags),
    console: { args: flags, ready: /mock/ },
    modules: join(installed, "node_modules"),
    files: mcpServer && { ".config/pi2/config.yaml": JSON.stringify({ mcpServers: { files: mcpServer } }) },
    ...tools("read_file", "write_file"),
  };
}

/** Only a config file can pick a wire. Chat races this way too, so that reading the file counts against all three. */
const pi2On =
  (wire: string) =>
  ({ origin, home }: Setting): Agent => {
    const baseUrl = wire === "messages" ? origin : `${origin}/v1`;
    const race = { wire, baseUrl, apiKey: "not-a-real-key", model: "mock", contextWindow: WINDOW };
    return {
      program: COMMAND,
      print: printWith(["--provider", "race", "--mode", "yolo"]),
      env: { PI_CONFIG_HOME: join(home, "config") },
      files: { "config/config.yaml": JSON.stringify({ providers: { race } }) },
      ...tools("read_file", "write_file"),
    };
  };

function pi({ origin, peers, mcpServer }: Setting): Agent {
  const flags = ["--model", "race/mock"];
  const models = [{ id: "mock", contextWindow: WINDOW }];
  const race = { baseUrl: `${origin}/v1`, api: "openai-completions", apiKey: "not-a-real-key", models };
  return {
    ...peer(peers, "pi"),
    print: printWith(flags),
    console: { args: flags, ready: /─{20}.*mock/s },
    env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
    files: {
      ".pi/agent/models.json": JSON.stringify({ providers: { race } }),
      ...(mcpServer && { ".pi/agent/mcp.json": JSON.stringify({ mcpServers: { files: mcpServer } }) }),
    },
    ...tools("read", "write"),
  };
}

function codex({ origin, peers, work, mcpServer }: Setting): Agent {
  const unwanted = "plugins remote_plugin apps daemon_updates api_key_model_discovery model_catalog_lookup".split(" ");
  const config = {
    model: "mock",
    model_provider: "race",
    model_context_window: WINDOW,
    "model_providers.race.name": "race",
    "model_providers.race.base_url": `${origin}/v1`,
    "model_providers.race.wire_api": "responses",
    "model_providers.race.env_key": "RACE_KEY",
    // Enough for a whole file of the read scenario.
    tool_output_token_limit: 20_000,
    approval_policy: "never",
    sandbox_mode: mcpServer ? "workspace-write" : "danger-full-access",
    ...(mcpServer && { "mcp_servers.files.command": mcpServer.command, "mcp_servers.files.args": mcpServer.args }),
    [`projects.${JSON.stringify(work)}.trust_level`]: "trusted",
    check_for_update_on_startup: false,
    "analytics.enabled": false,
    "feedback.enabled": false,
    "otel.metrics_exporter": "none",
    ...Object.fromEntries(unwanted.map((feature) => [`features.${feature}`, false])),
  };
  const toml = Object.entries(config).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  const shell = (cmd: string) => ({ name: "exec_command", input: { cmd } });
  return {
    ...peer(peers, "codex"),
    print: (prompt, resume) => ["exec", ...(resume ? ["resume", "--last"] : []), prompt],
    console: { args: [], ready: /^(?=.*mock)(?=.*›)/s },
    env: { RACE_KEY: "not-a-real-key" },
    files: { ".codex/config.toml": toml.join("") },
    // It offers this model no tools for files.
    shell,
    read: (path) => shell(`cat '${path}'`),
    write: (path, content) => shell(`cat > '${path}' <<'END'\n${content}END`),
  };
}

const floor = ({ origin }: Setting): Agent => ({
  program: program("floor.cjs"),
  print: (prompt, resume) => [`${origin}/v1`, prompt, ...(resume ? ["-c"] : [])],
  console: { args: [`${origin}/v1`], ready: /floor>/ },
  ...tools("read_file", "write_file"),
});

export const AGENTS = {
  pi2,
  // In these its commands are confined: in full, and only in their file access.
  "pi2-auto": (setting: Setting) => pi2(setting, "auto"),
  "pi2-normal": (setting: Setting) => pi2(setting, "normal"),
  pi,
  codex,
  floor,
  "pi2-chat": pi2On("chat"),
  "pi2-messages": pi2On("messages"),
  "pi2-responses": pi2On("responses"),
};

export type AgentName = keyof typeof AGENTS;
