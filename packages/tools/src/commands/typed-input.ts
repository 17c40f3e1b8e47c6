// What the model types into a job, as the policy must see it.
import type { Effect } from "@pi2/agent-core";
import { isShell } from "../shell/interactive.ts";
import type { Launch } from "./launch.ts";

export const CTRL_C = "\x03";
export const CTRL_D = "\x04";

/** Only these lines can change the folder or a variable. */
const SETS_STATE = /\b(cd|pushd|popd|read|for)\b|\w=/;
const MAX_EARLIER_CHARS = 64 * 1024;

export class TypedInput {
  readonly #launch: Launch;
  readonly #isShell: boolean;
  /** Typed, but not yet followed by Enter. */
  #pending = "";
  #earlier: string[] = [];

  constructor(launch: Launch) {
    this.#launch = launch;
    this.#isShell = isShell(launch.command);
  }

  get lacksEnter(): boolean {
    return /\P{Cc}$/u.test(this.#pending) && !/\p{Cc}/u.test(this.#pending);
  }

  /** The keys that `input` stands for. A shell takes only whole, plain lines, so that each is judged as it will run. */
  keysOf(input: string): string {
    const keys = unescaped(input).replace(/\r\n?/g, "\n");
    if (!this.#isShell || keys === CTRL_C || keys === CTRL_D) return keys;
    if (/[^\P{Cc}\n]|\\\n?$/u.test(keys)) {
      throw new Error(
        "A shell takes only whole lines, without tabs or other keys, or else Ctrl-C or Ctrl-D alone. " +
          "Start a program that needs keys as a job of its own.",
      );
    }
    return keys.endsWith("\n") ? keys : `${keys}\n`;
  }

  /** A line counts whole, however many calls it took. Ctrl-C only stops something. */
  effectsOf(keys: string): Effect[] {
    if (keys === CTRL_C) return [];
    const { command: into, cwd, sandbox } = this.#launch;
    const place = sandbox?.kind === "online" ? "online" : sandbox && sandbox.kind !== "files" ? "sandbox" : "outside";
    const typed = { into, place, earlier: this.#earlier } as const;
    return [{ kind: "run", command: (this.#pending + keys).replace(/\n$/, ""), cwd, typed }];
  }

  record(keys: string): void {
    const text = keys === CTRL_C ? "" : this.#pending + keys;
    const end = text.search(/(?<=^|(?<!\\)\n)(?:[^\n]|(?<=\\)\n)*$/);
    this.#pending = keys === CTRL_D && this.#isShell ? "" : text.slice(end);
    if (SETS_STATE.test(text.slice(0, end))) this.#earlier = [...this.#earlier, text.slice(0, end)];
    while (this.#earlier.join("").length > MAX_EARLIER_CHARS) this.#earlier = this.#earlier.slice(1);
  }
}

/** Models often escape a key twice, or write its name. */
function unescaped(input: string): string {
  const [, letter] = /^(?:\^|ctrl[-+])([cd])\n?$/i.exec(input) ?? [];
  const [, digit] = /^\\(?:x0|u000)([34])$/.exec(input) ?? [];
  if (letter || digit) return /[c3]/i.test(letter ?? digit ?? "") ? CTRL_C : CTRL_D;
  return input.includes("\n") ? input : input.replace(/(?<!\\)\\n$/, "\n");
}
