// The commands for which an editor has no control of its own, and those that plugins and prompt files add.
import type { AvailableCommand } from "@agentclientprotocol/sdk";
import { PERMISSIONS_SLASH, permissionsSlash, reversalText } from "@pi2/client";
import type { Run } from "@pi2/host";
import { type Answer, COMMANDS, UsageError } from "@pi2/sdk";
import { fenced } from "./content.ts";

type Session = { execute: Run };
type Result = Pick<Answer<"run_command">, "text" | "prompt">;

interface Slash {
  help: string;
  /** How its argument is written. */
  argument?: string;
  run(session: Session, argument: string): Promise<string>;
}

async function route(session: Session): Promise<string> {
  const { provider, model } = await session.execute({ type: "state" });
  return `${provider}: ${model || "whichever model the server has loaded"}`;
}

const OWN = new Map<string, Slash>(
  Object.entries({
    model: {
      help: COMMANDS.set_model.help,
      argument: "id",
      async run(session, model) {
        if (model) await session.execute({ type: "set_model", model });
        return route(session);
      },
    },
    provider: {
      help: COMMANDS.set_provider.help,
      argument: "name",
      async run(session, name) {
        if (name) await session.execute({ type: "set_provider", name });
        return route(session);
      },
    },
    permissions: {
      ...PERMISSIONS_SLASH,
      run: async (session, argument) => fenced(await permissionsSlash((command) => session.execute(command), argument)),
    },
    compact: {
      help: COMMANDS.compact.help,
      run: async (session) =>
        (await session.execute({ type: "compact" })).compacted ? "Compacted." : "Nothing was compacted.",
    },
    undo: {
      help: COMMANDS.undo.help,
      run: async (session) => fenced(reversalText("undo", await session.execute({ type: "undo", ask: true }))),
    },
    redo: {
      help: COMMANDS.redo.help,
      run: async (session) => fenced(reversalText("redo", await session.execute({ type: "redo" }))),
    },
  } satisfies Record<string, Slash>),
);

export async function availableCommands(session: Session): Promise<AvailableCommand[]> {
  const added = (await session.execute({ type: "commands" })).commands.filter(({ name }) => !OWN.has(name));
  return [...[...OWN].map(([name, slash]) => ({ name, ...slash })), ...added].map(({ name, help, argument }) => ({
    name,
    description: help,
    input: argument ? { hint: argument } : undefined,
  }));
}

/** Runs `text` if it names a command. Anything else, such as `/var/log shows a crash`, is left to be a prompt. */
export async function runSlashCommand(session: Session, text: string): Promise<Result | undefined> {
  const [whole, word = ""] = /^\s*\/(\S+)/.exec(text) ?? [];
  if (!whole) return undefined;
  const name = word.toLowerCase();
  const argument = text.slice(whole.length).trim();
  const own = OWN.get(name);
  if (own && argument && !own.argument) throw new UsageError(`/${name} takes no argument.`);
  if (own) return { text: await own.run(session, argument) };
  const { commands } = await session.execute({ type: "commands" });
  if (!commands.some((added) => added.name === name)) return undefined;
  const result: Result = await session.execute({ type: "run_command", name, argument });
  // It is written for a terminal, and as Markdown its lines would run together.
  return { ...result, text: result.text?.includes("\n") ? fenced(result.text) : result.text };
}
