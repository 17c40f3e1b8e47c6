import { writeFileSync } from "node:fs";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { defineConfig } from "tsup";
import { bundledNotices } from "../../scripts/notices.mjs";
import command from "../cli/tsup.config.ts";
import manifest from "./package.json" with { type: "json" };

const external = Object.keys(manifest.dependencies);
const notices = bundledNotices();

/** Bundled as the pi2 command is. */
export default defineConfig({
  ...command,
  entry: { worker: command.entry.worker, main: "src/main.ts", client: "src/client.ts" },
  noExternal: [new RegExp(`^(?!(${external.join("|")})$)`)],
  external,
  esbuildPlugins: [notices.plugin],
  // Bundled CommonJS calls `require` for Node's own modules.
  banner: { js: 'const require=process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  // Temporal's own bundler, which refuses a workflow that imports anything of Node's.
  async onSuccess() {
    const { code } = await bundleWorkflowCode({
      workflowsPath: `${process.cwd()}/src/workflows.ts`,
      logger: new DefaultLogger("ERROR"),
      webpackConfigHook(config) {
        Object.assign(config.resolve.alias, {
          "@pi2/goal/workflow": `${process.cwd()}/../../packages/goal/src/workflow.ts`,
        });
        return config;
      },
    });
    writeFileSync("dist/workflows.js", code);
    notices.write("dist/NOTICES.txt");
  },
});
