import { execFileSync } from "node:child_process";
import type { Cost, Work } from "../programs/session-work.ts";
import { program } from "./places.ts";

/** Does a piece of work in a new process, so that it starts cold and the peak memory is its own. */
export function inOwnProcess<Name extends keyof Work>(name: Name, ...args: Parameters<Work[Name]>): Cost {
  return JSON.parse(execFileSync(process.execPath, [program("session-work.mjs"), name, ...args], { encoding: "utf8" }));
}
