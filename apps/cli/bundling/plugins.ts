// What the bundler does for a quick start. None of it changes what pi2 does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "tsup";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** OpenAI's client imports a class for every API that it has, from assistants to videos. The wires use only `post`. */
const OPENAI_APIS = /^import .* from "\.\/resources\/.*|^ *this\.\w+ = new API\..*|^OpenAI\.\w+ = [A-Z]\w*;$/gm;

const withoutUnusedApis = (path: string, code: string) =>
  /openai.client\.mjs$/.test(path) ? code.replace(OPENAI_APIS, "") : code;

export const lightHeaders: Plugin = {
  name: "light-headers",
  setup(build) {
    const shim = JSON.stringify(join(build.initialOptions.absWorkingDir ?? process.cwd(), "bundling/light-headers.ts"));
    build.onLoad({ filter: /node_modules.(openai|@anthropic-ai.sdk).*\.mjs$/ }, ({ path }) => ({
      contents: `import { FormData, Headers } from ${shim};${withoutUnusedApis(path, readFileSync(path, "utf8"))}`,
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
