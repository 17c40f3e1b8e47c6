import { GOAL_OPTIONS, MODES, SETTINGS } from "@pi2/sdk";
import { type DeclaredFlags, flagsOf } from "./declared-flags.ts";
import {
  anyText,
  count,
  dollars,
  duration,
  each,
  on,
  oneWordOf,
  onOffOrPackages,
  onOrOff,
  port,
  share,
  tokenCount,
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
    detach: { read: on, help: "With -p, --goal or a resume: work in the background, and print the run's id" },
    json: { read: on, help: "Print events as JSON, one a line" },
    directory: { short: "C", value: "DIR", read: word, help: "Work in this folder" },
    "add-dir": { value: "DIR", read: each, help: "Add a folder to the workspace (repeatable)" },
    "max-calls": { value: "N", read: count, help: "Tool calls a turn, then one request to wrap up" },
    budget: { value: "USD", read: dollars, help: "Make no request once this much is spent" },
    "max-tokens-total": { value: "N", read: count, help: "The same in tokens, for a model that has no price" },
    "max-time": { value: "TIME", read: duration, help: "Stop after this long, such as 30m or 8h" },
    "fail-on-denied": { read: on, help: "Exit 1 if any call was refused" },
    "keep-jobs": { read: on, help: "Leave background jobs running when pi2 exits" },
    yes: { read: on, help: "Agree to downloads" },
    ...flagsOf(SETTINGS, "Run"),
    version: { short: "v", read: on, help: "Print the version" },
    help: { short: "h", read: on, help: "Print this help" },
  },
  Model: {
    ...flagsOf(SETTINGS, "Model"),
    live: { read: on, help: "Make pi2 doctor prove the provider with a few real requests" },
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
      value: "md|html|atif",
      ...oneWordOf(["md", "markdown", "html", "atif"], "format"),
      help: "The format of pi2 export (default: by the name of --output, else md)",
    },
    output: { short: "o", value: "PATH", read: word, help: "The file of pi2 export, or the folder of pi2 recover" },
    all: { read: on, help: "Make pi2 runs list those of every project" },
    "dry-run": { read: on, help: "Only list what pi2 undo or pi2 recover would do" },
  },
  Goals: {
    ...flagsOf(GOAL_OPTIONS),
    cluster: { value: "HOST:PORT", read: word, help: "Do them on the pi2-workers of this Temporal server" },
    remote: { value: "URL", read: word, help: "For --cluster: a git remote that every machine can reach" },
    "resume-goal": { read: on, help: "Go on with this project's last goal" },
    merge: { read: on, help: "Make pi2 accept merge the goal's branch, if its checks pass on the result" },
  },
  Pods: {
    pod: { value: "NAME", read: word, help: "The pod for this command (default: that of pi2 pods use)" },
    vllm: { value: "VERSION", read: word, help: "The vLLM to install, or nightly (default: a pinned one)" },
    "models-dir": { value: "FOLDER", read: word, help: "Where the pod keeps models (default: its Hugging Face cache)" },
    mount: { value: "COMMAND", read: word, help: "Mounts that folder on the pod, also after a reboot" },
    name: { value: "NAME", read: word, help: "What to call the model that is started, as in pod[NAME]" },
    gpus: { value: "N", read: count, help: "Spread it over this many GPUs (default: as many as it needs)" },
    context: { value: "N", read: tokenCount, help: "Its window, such as 65536 or 64k (default: the most that fits)" },
    memory: { value: "SHARE", read: share, help: "Its share of each GPU, such as 0.5 or 50% (default: all)" },
    follow: { read: on, help: "Make pi2 pods logs go on printing new lines" },
  },
  Extending: {
    plugins: { value: "DIR", read: each, help: "Also load the plugins in this folder (repeatable)" },
    skills: { value: "DIR", read: each, help: "Also offer the skills in this folder (repeatable)" },
  },
  Headless: {
    rpc: { read: on, help: "Take requests and give events as JSON lines on stdio" },
    acp: { read: on, help: "Speak the Agent Client Protocol on stdio, for editors" },
    host: { value: "HOST", read: word, help: "The address that pi2 serve listens on (default: 127.0.0.1)" },
    port: {
      value: "PORT",
      read: port,
      help: "The port of pi2 serve (default: 8082) or of pi2 pods tunnel; 0 takes a free one",
    },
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
  Groups["Pods"] &
  Groups["Extending"] &
  Groups["Headless"];
export type Flags = DeclaredFlags & { [Name in keyof Table]?: ReturnType<Table[Name]["read"]> };

export const FLAGS: Readonly<Record<string, Flag>> = Object.assign({}, ...Object.values(FLAG_GROUPS));

/** The flags that do a job of their own, as a subcommand does, and open no session. */
export const SUBCOMMAND_FLAGS = ["set-key", "list-keys", "rm-key", "list", "rm"] as const;

/** The only argument of a detached run's process, which gets its flags over IPC, out of sight of `ps`. */
export const DETACHED = "--detached-run";

/** A given flag that is about one run or one session. For a command that holds many, to ignore it would mislead. */
export function flagOfOneRun(flags: Flags): string | undefined {
  return [
    ...["json", "max-time", "fail-on-denied", "rpc", "acp"],
    ...[FLAG_GROUPS.Keys, FLAG_GROUPS.Sessions, FLAG_GROUPS.Goals].flatMap(Object.keys),
  ].find((name) => name in flags);
}
