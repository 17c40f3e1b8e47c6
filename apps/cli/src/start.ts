import { UsageError } from "@pi2/sdk";
import { parseArguments } from "./arguments.ts";
import { EXIT } from "./exit-codes.ts";
import { ERRAND_FLAGS } from "./flags.ts";
import { Output } from "./output.ts";
import { run } from "./run.ts";

declare const PI2_VERSION: string;

async function main(output: Output): Promise<number> {
  const invocation = parseArguments(process.argv.slice(2));
  const { command, flags } = invocation;
  if (flags.help || flags.version) {
    output.out(flags.help ? (await import("./help.ts")).help() : `${PI2_VERSION}\n`);
    return EXIT.done;
  }
  if (command === "serve") return (await import("./serve.ts")).serve(flags, output);
  if (flags.rpc || flags.acp) return (await import("./stdio.ts")).serveStdio(flags, output);
  const errand = command === "chat" ? ERRAND_FLAGS.find((name) => flags[name] !== undefined) : command;
  return errand ? (await import("./errands.ts")).runErrand(errand, invocation, output) : run(flags, output);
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
