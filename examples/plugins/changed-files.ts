// A panel above the input box, with what git says has changed. It is drawn again after each turn, and Alt-G hides it.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { PluginApi, PluginContext } from "@pi2/sdk";

export default function (api: PluginApi) {
  let shown = true;

  async function draw(ctx: PluginContext): Promise<void> {
    const { stdout } = await promisify(execFile)("git", ["status", "--short"], { cwd: ctx.cwd }).catch(() => ({
      stdout: "",
    }));
    ctx.panel(shown && stdout ? { title: "Not committed", body: stdout } : undefined);
  }

  api.on("open", draw);
  api.on("turn_complete", (_, ctx) => draw(ctx));
  api.registerShortcut({
    key: "alt+g",
    help: "Show or hide the files that are not committed",
    run(ctx) {
      shown = !shown;
      return draw(ctx);
    },
  });
}
