#!/usr/bin/env node
import { UsageError } from "@pi2/sdk";
import { parseArguments } from "./arguments.ts";
import { EXIT } from "./exit-codes.ts";
import { Output } from "./output.ts";
import { run } from "./run.ts";

declare const PI2_VERSION: string;

async function main(output: Output): Promise<number> {
  const flags = parseArguments(process.argv.slice(2));
  if (!flags.help && !flags.version) return run(flags, output);
  output.out(flags.help ? (await import("./help.ts")).help() : `${PI2_VERSION}\n`);
  return EXIT.done;
}

const output = new Output();

function report(error: unknown): number {
  output.problem(error instanceof Error ? (process.env.PI_DEBUG && error.stack) || error.message : String(error));
  return error instanceof UsageError ? EXIT.usage : EXIT.failed;
}

/** Exits by itself, since an idle socket or a timer must not keep a script waiting. */
async function exit(code: number): Promise<void> {
  await output.drained();
  process.exit(code);
}

process.on("uncaughtException", (error) => exit(report(error)));
main(output).catch(report).then(exit);
