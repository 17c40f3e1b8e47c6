import { defineConfig } from "tsup";
import root from "../../package.json" with { type: "json" };
import { leanBlessed } from "../../packages/tui/lean-blessed.mjs";
import { buildApp } from "../../packages/web-ui/build.ts";
import { bundledNotices } from "../../scripts/notices.mjs";
import { pack } from "./bundling/pack.ts";
import { lightHeaders, requiredBuiltins } from "./bundling/plugins.ts";

const notices = bundledNotices();

export default defineConfig({
  entry: { start: "src/start.ts", worker: "../../packages/extensions/src/sandbox/worker.ts" },
  format: "esm",
  target: "node20",
  // Each lazy import becomes a chunk, so a run parses only the code that it uses.
  splitting: true,
  minify: true,
  clean: true,
  removeNodeProtocol: false,
  // All is bundled but the root package's dependencies, which hold native programs.
  noExternal: [new RegExp(`^(?!(${Object.keys(root.dependencies).join("|")})$)`)],
  external: Object.keys(root.dependencies),
  define: { PI2_VERSION: JSON.stringify(root.version), __filename: "import.meta.filename" },
  async onSuccess() {
    await Promise.all([pack("dist"), buildApp("dist/chat", [notices.plugin])]);
    notices.write("dist/NOTICES.txt");
  },
  esbuildPlugins: [lightHeaders, requiredBuiltins, leanBlessed, notices.plugin],
});
