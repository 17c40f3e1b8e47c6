import type { Flags } from "./flags.ts";

export interface Subcommand {
  /** Its name in the help, in brackets if it may be left out. */
  argument?: string;
  choices?: readonly string[];
  /** A second argument may follow the first. */
  takesTwo?: true;
  help: string;
  /** The flags that only subcommands take. */
  ownFlags?: readonly (keyof Flags)[];
  /** What follows `pi2`, and what that does. */
  examples?: Record<string, string>;
}

const TABLE = {
  chat: { help: "Open the console, or take piped lines (the default)" },
  models: {
    help: "List the models that can be used, with window and price",
    examples: { "models --provider ollama": "Ask that server which models it has" },
  },
  login: { argument: "PROVIDER", help: "Sign in to openai or openrouter" },
  logout: { argument: "PROVIDER", help: "Forget a sign-in" },
  runs: {
    help: "List this project's runs: every goal, and each detached conversation",
    ownFlags: ["all"],
    examples: { "runs --all --json": "Those of every project, as data" },
  },
  attach: {
    argument: "[RUN]",
    help: "Open a run in the console, by its id or its branch (default: the latest)",
    examples: { "attach 3f9c --json": "Print its events until it ends" },
  },
  send: {
    argument: "RUN TEXT",
    takesTwo: true,
    help: "Steer a run, or answer its question",
    examples: {
      'send 3f9c "leave the API as it is"': "The model reads it before its next step",
      "send 3f9c yes": "Approve what it asks",
    },
  },
  stop: { argument: "[RUN]", help: "Stop a run" },
  wait: { argument: "[RUN]", help: "Wait for a run to end, and exit with its code" },
  resume: {
    argument: "[RUN]",
    help: "Go on with a run that has stopped or was interrupted",
    examples: { "resume 3f9c --max-turns 40": "With more rounds", "resume --keep-green": "Ask for no proof after all" },
  },
  show: {
    argument: "[RUN]",
    help: "Give the account of a run: its outcome, proof, summary, diff and cost (default: the latest)",
    examples: { "show pi2/csv --json": "The goal on that branch, as data" },
  },
  accept: {
    argument: "[RUN]",
    help: "Make a goal that ended in review done (default: the latest)",
    ownFlags: ["merge"],
    examples: { "accept 3f9c --merge": "Also merge its branch, if its checks pass on the result" },
  },
  discard: {
    argument: "[RUN]",
    help: "Take back a run's changes, or remove its branches and checkouts (default: the latest)",
  },
  undo: {
    help: "Take back the last turn, files and messages; with --goal, the last goal",
    ownFlags: ["dry-run"],
    examples: { "undo --resume 2": "The last turn of session 2", "undo --goal": "All that the last goal changed" },
  },
  redo: { help: "Bring back what undo took" },
  recover: {
    argument: "[ID]",
    help: "Get back files that an undo removed; without an id, list them",
    ownFlags: ["dry-run", "output"],
    examples: { "recover k3x9f2m1qz -o /tmp/old": "Write copies there, and leave the project as it is" },
  },
  export: {
    argument: "[N|PATH]",
    help: "Write a session as Markdown, HTML or ATIF (default: the latest)",
    ownFlags: ["format", "output"],
    examples: {
      "export 2 -o talk.html": "Session 2 of pi2 --list, as one page",
      "export --format atif -o trajectory.json": "The latest, as a trajectory for Harbor",
    },
  },
  usage: { help: "Total the spend by day and model", examples: { "usage --json": "The same rows, as data" } },
  install: {
    argument: "SPEC",
    help: "Add a provider package: an npm name, a tarball or a folder",
    examples: { "install ./my-provider": "Copy a package that you have built" },
  },
  uninstall: { argument: "NAME", help: "Remove a provider package" },
  mcp: {
    argument: "[ACTION]",
    choices: ["list", "login", "logout"],
    takesTwo: true,
    help: "Check the MCP servers (list), or sign in to one (login NAME, logout NAME)",
    examples: {
      "mcp list": "Start each server, and show its state and tools",
      "mcp login docs": "Sign in to the server docs, in a browser",
      "mcp logout docs": "Forget that sign-in, and have it revoked",
    },
  },
  serve: {
    help: "Serve sessions over HTTP, with a web chat",
    ownFlags: ["host", "port", "no-auth"],
    examples: { "serve --port 0 --mode auto": "On a free port, with commands in the sandbox" },
  },
  slack: {
    argument: "[ACTION]",
    choices: ["manifest", "history"],
    takesTwo: true,
    help: "Work on this project as a Slack bot",
    examples: {
      "slack manifest": "Print what to paste at api.slack.com/apps to make the app",
      "slack history C012AB3CD": "Print that channel and its threads, as JSON lines",
    },
  },
  pods: {
    argument: "[ACTION]",
    choices: "list add use remove models start ps logs stop tunnel key shell exec".split(" "),
    takesTwo: true,
    help: "Run models on GPU machines over SSH, for --provider 'pod[NAME]'",
    ownFlags: ["pod", "vllm", "models-dir", "mount", "name", "gpus", "context", "memory", "follow", "port"],
    examples: {
      "pods add lab ssh -p 2222 root@gpu.example": "Check that machine, and install vLLM",
      "pods start Qwen/Qwen3-32B-FP8 --name coder": "Then: pi2 --provider 'pod[coder]'",
      "pods start openai/gpt-oss-20b -- --seed 1": "With a flag for vLLM",
    },
  },
  trace: {
    argument: "[ID]",
    help: "Draw a traced turn as a waterfall (default: the last)",
    examples: { '--trace -p "fix it" && pi2 trace': "Trace a turn, then draw it" },
  },
  doctor: {
    help: "Check the config, keys and local servers",
    ownFlags: ["live"],
    examples: { "doctor --live --provider anthropic": "Prove that provider with a few real requests" },
  },
  completion: {
    argument: "SHELL",
    choices: ["bash", "zsh", "fish"],
    help: "Print the script that completes flags in bash, zsh or fish",
    examples: {
      "completion bash > ~/.pi2.bash": "Then source that file in ~/.bashrc",
      "completion zsh > ~/.pi2.zsh": "Then source that file in ~/.zshrc",
      "completion fish > ~/.config/fish/completions/pi2.fish": "fish finds it there",
    },
  },
  help: { argument: "[SUBCOMMAND]", help: "Print this help, or that of one subcommand" },
} satisfies Record<string, Subcommand>;

export type SubcommandName = keyof typeof TABLE;
export const SUBCOMMANDS: Readonly<Record<SubcommandName, Subcommand>> = TABLE;
export const SUBCOMMAND_NAMES = Object.keys(TABLE) as SubcommandName[];
