import { spawn } from "node:child_process";

/** Some terminals ignore OSC 52, and so does tmux by default, so a program that is at hand gets the text too. */
export function copyWithProgram(text: string, env = process.env): void {
  const local = !env.SSH_CONNECTION;
  const [program, ...args] =
    (local && process.platform === "darwin" && ["pbcopy"]) ||
    (local && env.WAYLAND_DISPLAY && ["wl-copy"]) ||
    (local && env.DISPLAY && ["xclip", "-selection", "clipboard"]) ||
    (env.TMUX && ["tmux", "load-buffer", "-w", "-"]) ||
    [];
  if (!program) return;
  const child = spawn(program, args, { stdio: ["pipe", "ignore", "ignore"], detached: true }).on("error", () => {});
  child.stdin.on("error", () => {}).end(text);
  child.unref();
}
