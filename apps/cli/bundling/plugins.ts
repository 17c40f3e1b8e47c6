// What the bundler does for a quick start. None of it changes what pi2 does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "tsup";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** OpenAI's client imports every API that it has, from assistants to videos. The wires use two. */
function withoutUnusedApis(path: string, code: string): string {
  if (/openai.index\.mjs$/.test(path)) return 'export { OpenAI } from "./client.mjs";';
  if (!/openai.client\.mjs$/.test(path)) return code;
  return code
    .replace(/^import \{.*\} from "\.\/resources\/.*|^OpenAI\.\w+ = [A-Z]\w*;$/gm, "")
    .replace(/^ *this\.\w+ = new API\.(?!Chat\(|Responses\()\w+\(this\);$/gm, "")
    .replace(
      'import * as API from "./resources/index.mjs";',
      'import { Chat } from "./resources/chat/chat.mjs"; import { Responses } from "./resources/responses/responses.mjs";',
    )
    .replaceAll("new API.", "new ");
}

export const lightHeaders: Plugin = {
  name: "light-headers",
  setup(build) {
    const shim = JSON.stringify(join(build.initialOptions.absWorkingDir ?? process.cwd(), "bundling/light-headers.ts"));
    build.onLoad({ filter: /node_modules.(openai|@anthropic-ai.sdk).*\.mjs$/ }, ({ path }) => ({
      contents: `import { FormData, Headers } from ${shim};${withoutUnusedApis(path, readFileSync(path, "utf8"))}`,
    }));
  },
};

/** The MCP SDK brings its own copy of Ajv, for checks that pi2 leaves to the server. */
export const mcpWithoutAjv: Plugin = {
  name: "mcp-without-ajv",
  setup(build) {
    build.onLoad({ filter: /@modelcontextprotocol.client.dist.shimsNode\.mjs$/ }, () => ({
      contents: "export const CORS_IS_POSSIBLE = false; export class DefaultJsonSchemaValidator {}",
    }));
  },
};

const BUILTIN_IMPORT = /^import (?:\{([^}]*)\}|\* as (\w+)) from ("node:[\w/]+");$/gm;

/** To import one of Node's modules makes it work out every export, and load whatever those need. */
export const requiredBuiltins: Plugin = {
  name: "required-builtins",
  setup(build) {
    build.onLoad({ filter: /(apps|packages).[\w-]+.src.*\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replace(BUILTIN_IMPORT, (_, names = "", all, module) => {
        const values = names.split(",").filter((name: string) => !/^\s*(type |$)/.test(name));
        return `const ${all ?? `{${values.join().replaceAll(" as ", ": ")}}`} = process.getBuiltinModule(${module});`;
      }),
    }));
  },
};
