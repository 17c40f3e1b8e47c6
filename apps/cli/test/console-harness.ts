import { execFileSync } from "node:child_process";
import { expect, onTestFinished } from "vitest";
import { startOnTerminal } from "../../../scripts/virtual-terminal.mjs";
import { MAIN, setUp } from "./harness.ts";

export const [ESC, UP, DOWN, CTRL_C, CTRL_D, CTRL_O] = ["\x1b", "\x1b[A", "\x1b[B", "\x03", "\x04", "\x0f"];
export const paste = (text) => `\x1b[200~${text}\x1b[201~`;
/** A reply that streams this much and then stands still. */
export const hanging = (text) => ({
  text: `${text}${" ".repeat(text.length)}.`,
  chunk: text.length,
  breakAfter: { frames: 3, how: "hang" },
});
export const LISTENING = "A letter, or";
const TOTALS = /^↑\S+ ↓\S+ tok/m;

/** A step that waits until the test lets it go on. */
export function held(step) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  return Object.assign(() => released.then(() => step), { release });
}

/** A project in a real git repository, and ways to open the built console in it. */
export async function project(script = [], files = {}, serverOptions = {}) {
  const place = await setUp(script, { "app/.git/HEAD": "ref: refs/heads/trunk\n", ...files }, serverOptions);
  execFileSync("git", ["init", "-q"], { cwd: place.cwd });

  function start(program, args, { env, ...options } = {}) {
    const terminal = startOnTerminal(program, args, { cwd: place.cwd, env: { ...place.env, ...env }, ...options });
    onTestFinished(async () => {
      terminal.kill("SIGKILL");
      await terminal.exited;
    });
    const draft = () => {
      const lines = terminal.lines();
      return lines
        .slice(
          lines.findLastIndex((line) => line.startsWith("›")),
          -2,
        )
        .map((line) => line.slice(2))
        .join("\n");
    };
    return {
      ...terminal,
      drafts: (text) => terminal.until(() => draft() === text, `the draft ${JSON.stringify(text)}`),
      /** Types a line, and waits for what it leads to and for the end of the work. */
      async send(line, wanted) {
        terminal.type(`${line}\r`);
        await terminal.shows(wanted);
        const shown = Date.now();
        // A turn has no spinner at first, so until it would have one, only its totals show that it has ended.
        const mayHaveEnded = (screen) =>
          /^[/!]/.test(line) || TOTALS.test(screen.split(`› ${line}`).at(-1)) || Date.now() - shown > 1000;
        return terminal.until(
          (screen) => mayHaveEnded(screen) && !screen.includes("Esc stops") && /^─+$/.test(terminal.lines().at(-4)),
        );
      },
    };
  }
  const bare = (args, options) => start(process.execPath, [MAIN, ...args], options);
  async function open(args = [], options = {}) {
    const pi2 = bare(["-e", place.server.url, "-m", "mock", ...args], options);
    await pi2.shows("trunk");
    return pi2;
  }
  return { ...place, start, bare, open };
}

/** The terminal is as a shell expects it. */
export function expectRestored({ terminal, raw }) {
  expect(terminal.buffer.active.type).toBe("normal");
  expect(terminal.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: "none", wraparoundMode: true });
  for (const [on, off] of [
    ["\x1b[>5u", "\x1b[<u"],
    ["\x1b[>4;2m", "\x1b[>4m"],
    ["\x1b[?25l", "\x1b[?25h"],
  ])
    expect(raw().lastIndexOf(off)).toBeGreaterThan(raw().lastIndexOf(on));
}
