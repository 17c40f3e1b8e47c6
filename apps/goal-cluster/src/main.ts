#!/usr/bin/env node
import { stripEscapes, UsageError } from "@pi2/sdk";
import { HELP, parseArguments } from "./arguments.ts";

declare const PI2_VERSION: string;

const log = (line: string) => console.error(stripEscapes(line));

try {
  const { cluster, help, version, slots, options } = parseArguments(process.argv.slice(2));
  if (help || version) process.stdout.write(help ? HELP : `${PI2_VERSION}\n`);
  else if (!cluster) throw new UsageError("Name the Temporal server: pi2-worker --cluster HOST:PORT");
  else await (await import("./serve.ts")).serve(cluster, slots, options, log);
  process.exit(0);
} catch (error) {
  log(`pi2-worker: ${(error as Error).message}`);
  process.exit(error instanceof UsageError ? 2 : 1);
}
