import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf } from "@pi2/agent-core/internal";
import type { Environment } from "../config/places.ts";

/** The last two hold whatever the user's npm config says. */
const FLAGS = ["--ignore-scripts", "--no-audit", "--no-fund", "--global=false", "--save=true"];
const MAX_LINES = 6;

/** Runs `npm install` in `folder`, with install scripts off. Rejects with what npm had to say. */
export async function npmInstall(folder: string, args: string[], env: Environment, signal?: AbortSignal) {
  try {
    const all = ["install", "--prefix", folder, "--loglevel=error", ...FLAGS, ...args];
    await promisify(execFile)("npm", all, { cwd: folder, env, signal });
  } catch (error) {
    const { code, stderr = "" } = error as { code?: unknown; stderr?: string };
    if (code === "ENOENT") throw new Error("npm is not on the PATH");
    if (stderr.includes("EALLOWREMOTE"))
      throw new Error("npm is set to fetch no tarball from a URL. Give a file, or set npm_config_allow_remote=all.");
    throw new Error(stderr.trim().split("\n").slice(0, MAX_LINES).join("\n") || messageOf(error));
  }
}
