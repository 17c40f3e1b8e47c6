// A server that is given the project's folder must get a checkout's instead, or it would work on the user's own files.
import { statSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import type { ServerSpec } from "../contract.ts";

/** What follows these says where the server's own code is. */
const BEFORE_CODE =
  /^(run|-[CeIprm]|-cp|--(directory|dir|prefix|cwd|from|with(-editable)?|editable|package|require|import|manifest-path))$/;
const RUNS_ITS_OPERAND = /^(node|tsx|bunx?|deno|npx|pnpm|yarn|uvx?|pipx|python[\d.]*|ruby|php)$/;
const SEARCH_PATH = /^(PYTHON|NODE_|CLASS|GO|GEM_|LD_LIBRARY_)?(PATH|HOME)$|^(VIRTUAL_ENV|UV_.*|npm_config_.*)$/i;
/** A path, alone or as in `--root=PATH`, `PATH:/work` and `type=bind,src=PATH,dst=/work`. */
const PATH_IN_VALUE = /(?<=^|=)(\/|\.\.?(?=$|[/:,])|[\w-]+\/)[^=:,]*/g;

/**
 * The same server for `checkout`, or nothing if it is given no folder of the project. It still starts in the project,
 * from the project's code: servers run outside the sandbox, and a checkout's code is the model's.
 */
export function specInCheckout(spec: ServerSpec, root: string, checkout: string): ServerSpec | undefined {
  if (spec.transport !== "stdio") return undefined;
  const moved = (value: string) =>
    value.replace(PATH_IN_VALUE, (given) => {
      const path = resolve(spec.cwd, given);
      const inside = relative(root, path);
      const isInside = inside !== ".." && !inside.startsWith("../") && !isAbsolute(inside);
      return isInside && isFolder(path) ? join(checkout, inside) : given;
    });
  const program = basename(spec.command);
  const operand = RUNS_ITS_OPERAND.test(program) ? spec.args.findIndex((arg) => !arg.startsWith("-")) : -1;
  const args = spec.args.map((arg, at) => {
    const option = /^(--[\w-]+)=/.exec(arg)?.[1] ?? spec.args[at - 1] ?? "";
    const isOfUv = program === "uv" && option === "--project";
    return at === operand || isOfUv || BEFORE_CODE.test(option) ? arg : moved(arg);
  });
  const variables = Object.entries(spec.env).map(([name, value]) => [
    name,
    SEARCH_PATH.test(name) ? value : moved(value),
  ]);
  const env = Object.fromEntries(variables);
  return JSON.stringify([args, env]) === JSON.stringify([spec.args, spec.env]) ? undefined : { ...spec, args, env };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
