import type { Flags } from "../flags.ts";

export interface PodAction {
  /** Its arguments in the help, in brackets if they may be left out. */
  usage: string;
  help: string;
  flags: readonly (keyof Flags)[];
}

export const POD_ACTIONS = {
  list: { usage: "", help: "List the pods (the default)", flags: [] },
  add: {
    usage: "NAME [SSH_TARGET]",
    help: "Check a machine and install vLLM. Takes user@host or an ssh line; a known pod needs neither",
    flags: ["vllm", "models-dir", "mount"],
  },
  use: { usage: "NAME", help: "Make that pod the default", flags: [] },
  remove: { usage: "NAME", help: "Forget a pod; nothing on it changes", flags: [] },
  models: { usage: "", help: "List the presets, and which fit the pod", flags: ["pod"] },
  start: {
    usage: "MODEL [-- VLLM_ARGS]",
    help: "Start a model, and wait until it has made a tool call",
    flags: ["pod", "name", "gpus", "context", "memory"],
  },
  ps: { usage: "", help: "Show each model's health, GPU memory, requests and cache hits", flags: ["pod"] },
  logs: { usage: "NAME", help: "Print the end of a model's log", flags: ["pod", "follow"] },
  stop: { usage: "[NAME]", help: "Stop a model, or all of the pod's", flags: ["pod"] },
  tunnel: { usage: "NAME", help: "Serve a model to other clients on this machine", flags: ["port"] },
  key: { usage: "NAME", help: "Print the key that those clients need", flags: [] },
  shell: { usage: "", help: "Open a shell on the pod", flags: ["pod"] },
  exec: { usage: "COMMAND", help: "Run a command there", flags: ["pod"] },
} satisfies Record<string, PodAction>;

export type PodActionName = keyof typeof POD_ACTIONS;
