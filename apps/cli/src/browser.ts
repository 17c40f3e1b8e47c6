import { spawn } from "node:child_process";

/** Opens a sign-in page if it can, and returns the words that do without. */
export function visit(url: string, code: string | undefined): string {
  if (process.stderr.isTTY && /^https?:/.test(url)) {
    spawn(process.platform === "darwin" ? "open" : "xdg-open", [url], { stdio: "ignore", detached: true })
      .on("error", () => {})
      .unref();
  }
  return `To sign in, open this page${code ? ` and enter ${code}` : ""}:\n\n  ${url}\n`;
}
