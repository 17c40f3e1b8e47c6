import { MODES, REASONING_LEVELS } from "@pi2/sdk";
import {
  anyText,
  count,
  dollars,
  duration,
  each,
  list,
  on,
  oneWordOf,
  onOffOrPackages,
  onOrOff,
  port,
  word,
} from "./flag-values.ts";

export interface Flag<Value = unknown> {
  /** The letters that stand for it. */
  short?: string;
  /** Its value's name in the help. A flag without one is a switch. */
  value?: string;
  choices?: readonly string[];
  help: string;
  /** Reads one use of the flag; `earlier` is what the uses before it gave. */
  read(text: string, name: string, earlier?: Value): Value;
}

/** By the heading under which the help lists them. */
export const FLAG_GROUPS = {
  Run: {
    print: {
      short: "p",
      value: "TEXT",
      read: anyText,
      help: "Run one turn. Piped input is appended, or is all of it if TEXT is -",
    },
    json: { read: on, help: "Print events as JSON, one a line" },
    directory: { short: "C", value: "DIR", read: word, help: "Work in this folder" },
    "add-dir": { value: "DIR", read: each, help: "Add a folder to the workspace (repeatable)" },
    tools: { value: "A,B", read: list, help: "Offer only these tools" },
    "max-calls": { value: "N", read: count, help: "Tool calls a turn, then one request to wrap up" },
    budget: { value: "USD", read: dollars, help: "Make no request once this much is spent" },
    "max-tokens-total": { value: "N", read: count, help: "The same in tokens, for a model that has no price" },
    "max-time": { value: "TIME", read: duration, help: "Stop after this long, such as 30m or 8h" },
    "fail-on-denied": { read: on, help: "Exit 1 if any call was refused" },
    yes: { read: on, help: "Agree to downloads" },
    system: { value: "TEXT", read: anyText, help: "Replace the built-in system prompt" },
    "append-system": { value: "TEXT", read: anyText, help: "Add to the system prompt" },
    version: { short: "v", read: on, help: "Print the version" },
    help: { short: "h", read: on, help: "Print this help" },
  },
  Model: {
    provider: {
      value: "NAME",
      read: word,
      help: "A profile, or an instance such as deepseek[work] (default: lmstudio)",
    },
    model: {
      short: "m",
      value: "ID",
      read: word,
      help: "The model (default: the provider's, or the one that is loaded)",
    },
    endpoint: {
      short: "e",
      value: "URL",
      read: word,
      help: "Any OpenAI-compatible server; with --provider, its base URL",
    },
    "context-window": { value: "N", read: count, help: "The model's window in tokens, where the server does not say" },
    reasoning: {
      value: "LEVEL",
      ...oneWordOf(REASONING_LEVELS, "reasoning level"),
      help: `How much the model thinks: ${REASONING_LEVELS.join(", ")}`,
    },
    fallback: { value: "A,B", read: list, help: "Providers or models to go on with when one fails" },
    auto: { ...onOrOff, help: "Pick a light or a pro model for each turn" },
    escalate: { ...onOrOff, help: "Climb to a stronger model when steps keep failing" },
    live: { read: on, help: "Make pi2 doctor prove the provider with a few real requests" },
    "dsv4b-promote": {
      value: "WHEN",
      ...oneWordOf(["tool-call", "either"]),
      help: "What gives dsv4-b all tools: tool-call (default), or either",
    },
  },
  Keys: {
    "set-key": { value: "NAME", read: word, help: "Store the key on stdin for a profile, instance or key variable" },
    "list-keys": { read: on, help: "Show where each profile's key comes from" },
    "rm-key": { value: "NAME", read: word, help: "Remove a stored key" },
  },
  Safety: {
    mode: {
      value: "MODE",
      ...oneWordOf(MODES, "mode"),
      help: `What runs without asking: ${MODES.join(", ")} (default: normal)`,
    },
    allow: { value: "RULE", read: each, help: "Never ask for this, such as 'bash(npm test)' (repeatable)" },
    deny: { value: "RULE", read: each, help: "Refuse this in every mode, such as 'read(secrets/**)' (repeatable)" },
    sandbox: { ...onOrOff, help: "Confine commands (default: on in mode auto, where it works)" },
    "sandbox-network": {
      ...onOffOrPackages,
      help: "Let confined commands use the network: on, off (default), or packages: confined commands reach the package registries, and nothing else",
    },
    "trust-project": { read: on, help: "Trust this project's config and MCP servers, until they change" },
    "trust-plugins": { read: on, help: "Run plugins without asking whether they are trusted" },
  },
  Sessions: {
    continue: { short: "c", read: on, help: "Continue this project's latest session" },
    pick: { short: "ir", read: on, help: "Pick a session to continue" },
    list: { read: on, help: "List this project's sessions" },
    resume: { value: "N|PATH", read: word, help: "Continue that session" },
    "fork-at": { value: "N", read: count, help: "Continue in a copy of its first N turns" },
    rm: { value: "N|PATH", read: word, help: "Remove that session" },
    "no-session": { read: on, help: "Keep nothing on disk" },
    format: {
      value: "md|html",
      ...oneWordOf(["md", "markdown", "html"], "format"),
      help: "The format of pi2 export (default: by the name of --output, else md)",
    },
    output: { short: "o", value: "PATH", read: word, help: "The file of pi2 export, or the folder of pi2 recover" },
    "dry-run": { read: on, help: "Only list what pi2 undo or pi2 recover would do" },
  },
  Goals: {
    goal: {
      value: "TEXT",
      read: word,
      help: "Work on this until the checks prove it done. If TEXT is -, it is read from stdin",
    },
    until: { value: "CMD", read: each, help: "A check: it must exit 0 (repeatable)" },
    holdout: { value: "CMD", read: each, help: "A check of which the model learns only pass or fail (repeatable)" },
    "keep-green": {
      read: on,
      help: "For refactors, upgrades, speed, docs and added tests: passing checks need only pass again",
    },
    "max-turns": { value: "N", read: count, help: "The most rounds (default: 20)" },
    patience: { value: "N", read: count, help: "Rounds without progress before something else is tried (default: 2)" },
    "check-timeout": { value: "S", read: duration, help: "Seconds that a check may take (default: 300)" },
    protect: { value: "GLOB", read: each, help: "Lock these files: changes to them are undone (repeatable)" },
    unprotect: {
      value: "GLOB",
      read: each,
      help: "Agree in advance to any change to these tests or locked files (repeatable)",
    },
    "allow-test-changes": { read: on, help: "Guard nothing, and report the changes to tests" },
    setup: { value: "CMD", read: word, help: "Run this first, outside the sandbox, in each checkout" },
    branch: { value: "NAME", read: word, help: "Work in a checkout of its own, and commit to this new branch" },
    parallel: { read: on, help: "Do the tasks of PLAN.md side by side" },
    workers: { value: "N", read: count, help: "How many tasks at once (default: 4)" },
    cluster: { value: "HOST:PORT", read: word, help: "Do them on the pi2-workers of this Temporal server" },
    remote: { value: "URL", read: word, help: "For --cluster: a git remote that every machine can reach" },
    "on-finish": { value: "CMD", read: word, help: "Run this at the end, with the outcome as $1" },
    report: { value: "FILE", read: word, help: "Write a report as JSON" },
    "resume-goal": { read: on, help: "Go on with this project's last goal" },
  },
  Extending: {
    plugins: { value: "DIR", read: each, help: "Also load the plugins in this folder (repeatable)" },
    skills: { value: "DIR", read: each, help: "Also offer the skills in this folder (repeatable)" },
  },
  Headless: {
    rpc: { read: on, help: "Take requests and give events as JSON lines on stdio" },
    acp: { read: on, help: "Speak the Agent Client Protocol on stdio, for editors" },
    host: { value: "HOST", read: word, help: "The address that pi2 serve listens on (default: 127.0.0.1)" },
    port: { value: "PORT", read: port, help: "The port of pi2 serve (default: 8082; 0 takes a free one)" },
    "no-auth": { read: on, help: "Let pi2 serve ask for no token. On loopback only" },
    trace: { read: on, help: "Write a trace of every turn" },
  },
} satisfies Record<string, Record<string, Flag>>;

type Groups = typeof FLAG_GROUPS;
type Table = Groups["Run"] &
  Groups["Model"] &
  Groups["Keys"] &
  Groups["Safety"] &
  Groups["Sessions"] &
  Groups["Goals"] &
  Groups["Extending"] &
  Groups["Headless"];
export type Flags = { [Name in keyof Table]?: ReturnType<Table[Name]["read"]> };

export const FLAGS: Readonly<Record<string, Flag>> = Object.assign({}, ...Object.values(FLAG_GROUPS));

/** The flags that do a job of their own, as a subcommand does, and open no session. */
export const SUBCOMMAND_FLAGS = ["set-key", "list-keys", "rm-key", "list", "rm"] as const;
