import { writeFileSync } from "node:fs";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { defineConfig } from "tsup";
import { bundledNotices } from "../../scripts/notices.mjs";
import { commandOptions } from "../cli/bundling/options.ts";
import manifest from "./package.json" with { type: "json" };

const notices = bundledNotices();

export default defineConfig({
  ...commandOptions({ main: "src/main.ts", client: "src/client.ts" }, manifest.dependencies),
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
