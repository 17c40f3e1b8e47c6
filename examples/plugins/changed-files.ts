// A panel above the input box, with what git says has changed. Alt-G hides it.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { PluginApi, PluginContext } from "@pi2/sdk";

export default function (api: PluginApi) {
  let shown = true;
  let timer: NodeJS.Timeout | undefined;

  async function draw(ctx: PluginContext): Promise<void> {
    const status = promisify(execFile)("git", ["--no-optional-locks", "status", "--short"], { cwd: ctx.cwd });
    const { stdout } = await status.catch(() => ({ stdout: "" }));
    ctx.panel(shown && stdout ? { title: "Not committed", body: stdout } : undefined);
  }

  // A timer also catches an undo, and your own edits. Setting the same panel again sends nothing.
  api.on("open", (ctx) => {
    timer = setInterval(() => draw(ctx), 2000);
    return draw(ctx);
  });
  api.on("close", () => clearInterval(timer));
  api.registerShortcut({
    key: "alt+g",
    help: "Show or hide the files that are not committed",
    run(ctx) {
      shown = !shown;
      return draw(ctx);
    },
  });
}
