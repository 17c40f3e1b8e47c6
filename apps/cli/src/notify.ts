import { spawnSync } from "node:child_process";
import { oneLine } from "@pi2/client";
import type { RunInfo } from "@pi2/host/runs";
import { stripEscapes } from "@pi2/sdk";
import { alertSequence } from "@pi2/tui";
import { type Terminal, writeTo } from "./terminal.ts";

const APPLESCRIPT = ["on run {heading, body}", "display notification body with title heading", "end run"];

/** Tells the user that a run has ended or waits: on the desktop, or else on the terminal that started it. */
export function notify({ id, state, title }: RunInfo, terminal?: Terminal): void {
  if (state === "running" || /^off$/i.test(process.env.PI_NOTIFY ?? "")) return;
  const heading = `pi2 run ${id}: ${state === "waiting" ? "waits for your answer" : state}`;
  if (!onDesktop(heading, oneLine(stripEscapes(title), 120)) && terminal)
    writeTo(terminal, alertSequence(heading, process.env));
}

function onDesktop(heading: string, body: string): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  const shows = (program: string, args: string[]) =>
    spawnSync(program, args, { cwd: "/", stdio: "ignore", timeout: 3000 }).status === 0;
  if (process.platform === "darwin")
    return !SSH_CONNECTION && shows("osascript", [...APPLESCRIPT.flatMap((line) => ["-e", line]), heading, body]);
  // The body is read as markup, and its backslashes as escapes.
  const text = body.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\\", "\\\\");
  return Boolean(DISPLAY || WAYLAND_DISPLAY) && shows("notify-send", ["--app-name=pi2", "--", heading, text]);
}
