import {
  COMMANDS,
  type Command,
  didYouMean,
  oneOf,
  type Session,
  type SessionEvent,
  type StateEvent,
  UsageError,
} from "@pi2/sdk";
import { footer, oneLine, routeText } from "./format.ts";

interface Slash {
  help: string;
  /** The name of its optional argument. */
  argument?: string;
  /** The command of the table that it stands for. */
  command(argument: string): Command;
  /** Words the answer when that is the session's state. */
  show?(state: StateEvent): string;
}

const showing = (help: string, show: Slash["show"]): Slash => ({ help, command: () => ({ type: "state" }), show });

/** With an argument it sets a value, and without one it shows it. */
function setting(
  type: Extract<Command["type"], `set_${string}`>,
  argument: string,
  show: Slash["show"],
  fields = (text: string): object => ({ [argument]: text }),
): Slash {
  const command = (text: string) => (text ? { type, ...fields(text) } : { type: "state" }) as Command;
  return { help: COMMANDS[type].help, argument, command, show };
}

const onOrOff = (text: string) => ({ on: oneOf("value", text, ["on", "off"]) === "on" });
const chain = (text: string) => ({ chain: /^clear$/i.test(text) ? [] : text.split(/[\s,]+/).filter(Boolean) });

const newSession: Slash = { help: COMMANDS.new_session.help, command: () => ({ type: "new_session" }) };

const SLASHES = new Map<string, Slash>([
  ["new", newSession],
  ["clear", { ...newSession, help: "The same as /new" }],
  ["provider", setting("set_provider", "name", (state) => state.provider)],
  ["model", setting("set_model", "model", (state) => state.model || "whichever the server has loaded")],
  ["reasoning", setting("set_reasoning", "level", (state) => state.reasoning ?? "the model's default")],
  ["auto", setting("set_auto", "on|off", (state) => (state.auto ? "on" : "off"), onOrOff)],
  ["escalate", setting("set_escalate", "on|off", (state) => state.ladder.map(routeText).join(" → ") || "off", onOrOff)],
  ["fallback", setting("set_fallback", "a,b|clear", (state) => state.fallback.join(", ") || "none", chain)],
  ["mode", setting("set_mode", "mode", (state) => state.mode)],
  ["tools", showing("List the tools", (state) => state.tools.join("\n"))],
  ["usage", showing("Show the tokens used, and their cost", (state) => footer(state))],
  ["history", { help: COMMANDS.history.help, command: () => ({ type: "history" }) }],
]);

export const isQuit = (line: string) => /^\/(quit|exit)$/i.test(line);

/** A line such as `/var/log/app.log shows a crash` is a prompt. */
export const isSlashCommand = (line: string) => /^\/[a-z]+(\s|$)/i.test(line);

/** Runs a slash command. Its answer comes as an event, and in words. */
export async function runSlashCommand(session: Session, line: string): Promise<{ event: SessionEvent; text: string }> {
  const [word = ""] = line.slice(1).split(/\s/);
  const name = word.toLowerCase();
  const argument = line.slice(word.length + 1).trim();
  if (name === "help") return { event: { type: "notice", message: help() }, text: help() };
  const slash = SLASHES.get(name);
  if (!slash) {
    const names = [...SLASHES.keys(), "help", "quit", "exit"].map((known) => `/${known}`);
    throw new UsageError(`Unknown command /${word}.${didYouMean(`/${name}`, names)} See /help.`);
  }
  if (argument && !slash.argument) throw new UsageError(`/${name} takes no argument.`);
  const event = await session.execute(slash.command(argument));
  if (event.type === "state") return { event, text: slash.show?.(event) ?? "" };
  if (event.type === "history")
    return { event, text: event.messages.map(({ role, text }) => `${role}: ${oneLine(text)}`).join("\n") };
  return {
    event,
    text: slash.show ? `${name}: ${slash.show(await session.execute({ type: "state" }))}` : "New session.",
  };
}

function help(): string {
  const rows = [...SLASHES].map(([name, { argument, help }]) => [`/${name}${argument ? ` [${argument}]` : ""}`, help]);
  return [...rows, ["/help", "List the commands"], ["/quit, /exit", "Leave"]]
    .map(([usage = "", help]) => `${usage.padEnd(24)}${help}`)
    .join("\n");
}
