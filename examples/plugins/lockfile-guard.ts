// A plugin as a function: keeps the model from editing lockfiles by hand, unless you agree.
import { basename } from "node:path";
import type { PluginApi } from "@pi2/sdk";

const LOCKFILES = ["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "Cargo.lock", "go.sum"];

export default function (api: PluginApi) {
  let on = true;
  let blocked = 0;

  // By its effects, so that it holds for every tool that declares a write, whoever wrote it.
  api.on("beforeToolCall", async ({ effects }, ctx) => {
    const names = effects.flatMap((effect) => (effect.kind === "write" ? basename(effect.path) : []));
    const lockfile = names.find((name) => LOCKFILES.includes(name));
    if (!on || !lockfile || (await ctx.confirm(`Let the model edit ${lockfile}?`))) return;
    ctx.status(`${++blocked} lockfile ${blocked === 1 ? "edit" : "edits"} blocked`);
    return { block: `${lockfile} is generated. Run the package manager instead.` };
  });

  const toggle = () => {
    on = !on;
    return `The lockfile guard is ${on ? "on" : "off"}.`;
  };
  api.registerCommand({ name: "lockfiles", help: "Switch the lockfile guard on or off", run: toggle });
  api.registerShortcut({ key: "alt+l", help: "Switch the lockfile guard on or off", run: toggle });
}
