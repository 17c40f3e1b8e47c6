import { defineConfig } from "tsup";
import root from "../../package.json" with { type: "json" };
import { leanBlessed } from "../../packages/tui/lean-blessed.mjs";
import { buildApp } from "../../packages/web-ui/build.ts";
import { bundledNotices } from "../../scripts/notices.mjs";
import { commandOptions } from "./bundling/options.ts";
import { pack } from "./bundling/pack.ts";
import { lightHeaders, requiredBuiltins } from "./bundling/plugins.ts";

const notices = bundledNotices();

export default defineConfig({
  ...commandOptions({ start: "src/start.ts" }, root.dependencies),
  async onSuccess() {
    await Promise.all([pack("dist"), buildApp("dist/chat", [notices.plugin])]);
    notices.write("dist/NOTICES.txt");
  },
  esbuildPlugins: [lightHeaders, requiredBuiltins, leanBlessed, notices.plugin],
});
