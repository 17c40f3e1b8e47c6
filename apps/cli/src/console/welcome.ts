import { homedir } from "node:os";
import { MODE_HELP } from "@pi2/client/events";
import type { StateEvent } from "@pi2/sdk";
import { hangingIndent, type Row, THEME, wrap } from "@pi2/tui";
import { MODE_STYLES } from "./footer.ts";

declare const PI2_VERSION: string;

export interface Welcome extends Pick<StateEvent, "model" | "provider" | "mode"> {
  cwd: string;
  isChoosingModel: boolean;
}

const HINTS = [
  ["/goal", "works until a check proves it done"],
  ["Shift+Tab", "changes the mode"],
  ["/help", "lists every command and key"],
] as const;
const LABEL_CELLS = 11;

/** The first screen. It goes when the conversation begins. */
export function welcomeRows({ cwd, model, provider, mode, isChoosingModel }: Welcome, width: number): Row[] {
  const home = homedir();
  const folder = `${cwd}/`.startsWith(`${home}/`) ? `~${cwd.slice(home.length)}` : cwd;
  const line = (label: string, style: Row[number][1], text: Row) =>
    hangingIndent(wrap(text, Math.max(1, width - LABEL_CELLS - 3)), [[`  ${label.padEnd(LABEL_CELLS)}`, style]]);
  // A server that was given by its address has no name of its own.
  const served = provider === "endpoint" ? "" : ` on ${provider}`;
  const modelText: Row = [[model || "the server's own choice"], [served, THEME.quiet]];
  return [
    [],
    [
      ["  pi2", THEME.heading],
      [` ${PI2_VERSION}`, THEME.quiet],
    ],
    [],
    ...line("folder", THEME.quiet, [[folder, THEME.strong]]),
    ...line("model", THEME.quiet, isChoosingModel ? [["not chosen yet"]] : modelText),
    ...line("mode", THEME.quiet, [
      [mode, MODE_STYLES[mode]],
      [`: ${MODE_HELP[mode]}`, THEME.quiet],
    ]),
    [],
    ...HINTS.flatMap(([key, does]) => line(key, THEME.accent, [[does, THEME.quiet]])),
    [],
  ];
}
