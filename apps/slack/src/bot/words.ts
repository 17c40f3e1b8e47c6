// The slash commands as words. A message is a command only if all of it has a command's form.
import { counted, isReserved, parseSlash, runSlash, type SlashContext, slashCommands, table } from "@pi2/client";
import { REASONING_LEVELS, UsageError } from "@pi2/sdk";
import { changesInCheckout, publishCheckout } from "@pi2/sdk/manage";
import type { Conversation } from "./conversation.ts";
import { codeBlock, codeSpan, showDiff } from "./markdown.ts";
import { memories } from "./memory.ts";

export interface Word {
  name: string;
  argument: string;
}

interface Form {
  help: string;
  /** What may follow the word. Anything else makes the message an ordinary sentence. */
  takes?: [shown: string, form: RegExp];
  /** It waits for a running turn. */
  waits?: boolean;
}

/** Only these reach the slash table. The rest of it could change the mode, the rules, the provider or the session. */
const FORMS: Record<string, Form> = {
  stop: { help: "Stop the turn or goal" },
  diff: { help: "Show what this thread has changed", takes: ["turn", /^turn$/i], waits: true },
  branch: { help: "Put this thread's changes on a branch of the project", waits: true },
  undo: { help: "Take back the last turn", takes: ["--dry-run", /^--dry-run$/i], waits: true },
  redo: { help: "Bring it back", waits: true },
  rewind: { help: "Go back to before a prompt", takes: ["N", /^\d+$/], waits: true },
  resume: { help: "Go on with this thread's goal", waits: true },
  model: { help: "Show or set the model", takes: ["ID", /^(?=.*[\d:/-])[\w.:/@[\]-]+$/] },
  reasoning: { help: "Set how much it thinks", takes: ["LEVEL", new RegExp(`^(${REASONING_LEVELS.join("|")})$`, "i")] },
  mode: { help: "Show the mode", takes: ["", /^(read-only|strict|normal|auto|yolo)$/i] },
  cost: { help: "Show this thread's spend, and today's" },
  usage: { help: "Show the tokens used" },
  context: { help: "Show what fills the context window" },
  compact: { help: "Summarise the conversation now", waits: true },
  jobs: { help: "List the commands that still run, or stop one", takes: ["stop ID", /^stop \d+$/i] },
  memory: { help: "Show what is remembered here" },
  skills: { help: "List the skills" },
  tools: { help: "List the tools" },
  help: { help: "Show this list" },
};

const UNCHANGED = "This thread has changed nothing.";

const formOf = (name: string) => (Object.hasOwn(FORMS, name) ? FORMS[name] : undefined);
export const waits = ({ name }: Word) => formOf(name)?.waits === true;

/** After a slash, any argument counts, and so does a built-in command that is not offered here. */
export function wordIn(message: string): Word | undefined {
  const line = message.trim().replace(/^[`*_]+|[`*_]*[.!?]*$/g, "");
  const [, slash, word = "", rest = ""] = /^(\/?)([a-z]+)(?:\s+(.*))?$/i.exec(line) ?? [];
  const [name, argument] = [word.toLowerCase(), rest.trim().replace(/^[—–]/, "--").replaceAll("`", "")];
  const form = formOf(name);
  const isCommand = slash ? form || isReserved(name) : form && (!argument || form.takes?.[1].test(argument));
  return isCommand ? { name, argument } : undefined;
}

async function contextOf(conversation: Conversation, signal?: AbortSignal): Promise<SlashContext> {
  const session = await conversation.session();
  return { execute: (command) => session.execute(command, { signal }), cwd: conversation.cwd };
}

/** The prompt of a skill or a prompt file, for a message such as `/release 1.2`. Otherwise the message itself. */
export async function expanded(conversation: Conversation, message: string): Promise<string> {
  if (!message.startsWith("/")) return message;
  const context = await contextOf(conversation);
  const commands = await slashCommands(context);
  const { name = "", command } = parseSlash(message, commands) ?? {};
  if (!command) return message;
  if (command.sends !== "fill_prompt")
    throw new UsageError(`/${name} is not available in Slack. "help" lists what is.`);
  return (await runSlash(context, commands, message)).prompt ?? message;
}

export const HELP = [
  "Mention me with a task, and go on in the thread. A message while I work steers me.",
  codeBlock(
    table([
      ["goal: TASK until: COMMAND", "Work on a branch until the command passes"],
      ...Object.entries(FORMS).map(([name, { takes, help }]) => [takes?.[0] ? `${name} [${takes[0]}]` : name, help]),
      ["schedules, cancel ID", "List this channel's schedules, or cancel one"],
    ]),
  ),
].join("\n");

/** Any but `stop` and `resume`. */
export async function runWord(conversation: Conversation, word: Word, signal?: AbortSignal): Promise<void> {
  const reply = (await ownWord(conversation, word)) ?? (await slashWord(conversation, word, signal));
  if (reply) await conversation.post(reply);
}

async function ownWord(conversation: Conversation, { name, argument }: Word): Promise<string | undefined> {
  const { services, channel, record } = conversation;
  if (!formOf(name)) return `${codeSpan(name)} is not available in Slack. \`help\` lists what is.`;
  if (name === "help") return HELP;
  if (name === "mode") return `The mode is ${services.mode}. Only whoever starts \`pi2 slack\` can change it.`;
  if (name === "memory") {
    const kept = memories(services, channel).map(([of, text]) => `**Memory of ${of}**\n${codeBlock(text)}`);
    return kept.join("\n") || "Nothing is remembered yet.";
  }
  // Unlike the session's own, this diff needs no checkpoints, and is what `branch` would give.
  if (name === "diff" && !argument) {
    const { paths, patch } = await changesInCheckout(services.setup, conversation.checkout);
    if (paths.length === 0) return UNCHANGED;
    await conversation.post(`${counted(paths.length, "changed file")}: ${codeSpan(paths.join(", "), 1000)}`);
    await showDiff(services.slack, conversation.place, patch);
    return "";
  }
  if (name !== "branch") return undefined;
  conversation.save({ usedAt: Date.now() });
  const branch = await publishCheckout(services.setup, conversation.checkout, record.title || "Work from Slack");
  if (!branch) return UNCHANGED;
  conversation.note(`Your changes so far were committed, and put on the project's branch ${branch}.`);
  return `The work is on the branch ${codeSpan(branch)} of ${codeSpan(services.setup.places.root, 200)}.`;
}

async function slashWord(conversation: Conversation, { name, argument }: Word, signal?: AbortSignal): Promise<string> {
  const { services, place, record } = conversation;
  const context = await contextOf(conversation, signal);
  const commands = await slashCommands(context);
  // A prompt file or a plugin of this name would have taken the command's place.
  if (/^(run_command|fill_prompt)$/.test(commands.get(name)?.sends ?? ""))
    return `${codeSpan(name)} is not available in this project.`;
  const { text, changes } = await runSlash(context, commands, `/${name} ${argument}`);
  if (argument && (name === "model" || name === "reasoning")) {
    const state = await context.execute({ type: "state" });
    conversation.save({ choices: { ...record.choices, [name]: state[name] ?? undefined } });
  }
  if (changes) {
    await showDiff(services.slack, place, text ?? "");
    return "";
  }
  // `pi2 recover` does not reach a thread's checkout, and Slack takes a leading slash for its own.
  const shown = text?.replace(/^.*: pi2 recover .*\n?/gm, "").replace(/(?<=^|\s)\/(?=(rewind|redo|undo|model)\s)/g, "");
  return [shown ? codeBlock(shown) : "Done.", name === "cost" && services.budget.summary()].filter(Boolean).join("\n");
}
