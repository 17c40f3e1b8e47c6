import { UsageError } from "@pi2/sdk";
import { parseArguments } from "./arguments.ts";
import { EXIT } from "./exit-codes.ts";
import { DETACHED, SUBCOMMAND_FLAGS } from "./flags.ts";
import { Output } from "./output.ts";
import { run } from "./run.ts";

declare const PI2_VERSION: string;

async function main(output: Output): Promise<number> {
  if (process.argv[2] === DETACHED && process.send) return (await import("./runs/detached.ts")).runDetached(output);
  const invocation = parseArguments(process.argv.slice(2));
  const { command, argument, flags } = invocation;
  const print = (text: string) => {
    output.out(text);
    return EXIT.done;
  };
  if (flags.help || command === "help") {
    const topic = command === "help" ? argument : command;
    return print((await import("./help.ts")).help(topic, process.stdout.columns || 120));
  }
  if (flags.version) return print(`${PI2_VERSION}\n`);
  if (command === "completion") return print((await import("./shell-completion.ts")).completionScript(argument));
  if (command === "serve") return (await import("./serve.ts")).serve(flags, output);
  if (command === "slack") return (await import("./slack.ts")).slack(invocation, output);
  if (flags.rpc || flags.acp) return (await import("./stdio.ts")).serveStdio(flags, output);
  if (command === "attach") return (await import("./runs/attach.ts")).attach(argument, flags, output);
  if (command === "resume") return (await import("./runs/resume.ts")).resume(argument, flags, output);
  if (flags.detach) return (await import("./runs/detach.ts")).detach({ flags }, output);
  if (command === "runs" || command === "send" || command === "stop" || command === "wait")
    return (await import("./runs/commands.ts")).runCommand(command, invocation, output);
  const subcommand = command === "chat" ? SUBCOMMAND_FLAGS.find((name) => flags[name] !== undefined) : command;
  return subcommand
    ? (await import("./subcommands/run.ts")).runSubcommand(subcommand, invocation, output)
    : run(flags, output);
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
