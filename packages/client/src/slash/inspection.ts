import { cachedShare, dollars, oneLine, table, tokens, UsageError } from "@pi2/ai/text";
import { footer } from "../wording/figures.ts";
import { contextText } from "../wording/sessions.ts";
import { parseCount, type SlashCommand } from "./command.ts";

const TAIL_LINES = 20;

export const INSPECTION_COMMANDS: Record<string, SlashCommand> = {
  usage: {
    help: "Show the tokens used, and their cost",
    run: async ({ execute }) => footer(await execute({ type: "state" })),
  },
  cost: {
    help: "Total this session's spend by model",
    async run({ execute }) {
      const rows = (await execute({ type: "cost" })).models.map(({ provider, model, requests, usage, cost_usd }) => [
        provider,
        model,
        String(requests),
        tokens(usage.input + usage.cache_read + usage.cache_write),
        `${tokens(usage.cache_read)} (${cachedShare(usage)})`,
        tokens(usage.output),
        dollars(cost_usd),
      ]);
      return rows.length > 0
        ? table([["PROVIDER", "MODEL", "REQUESTS", "IN", "CACHED", "OUT", "COST"], ...rows])
        : "Nothing has been spent.";
    },
  },
  context: {
    help: "Show what fills the context window",
    run: async ({ execute }) => contextText(await execute({ type: "context" })),
  },
  history: {
    help: "Show the messages",
    run: async ({ execute }) =>
      (await execute({ type: "history" })).messages
        .flatMap(({ role, text }) => (text.trim() ? `${role}: ${oneLine(text.split("\n<attached ")[0] ?? "")}` : []))
        .join("\n") || "There are no messages yet.",
  },
  tail: {
    help: `Show the last lines of what the model and its tools put out (${TAIL_LINES})`,
    argument: "n",
    async run({ execute }, count) {
      const wanted = count ? parseCount(count) : TAIL_LINES;
      const { messages } = await execute({ type: "history" });
      const lines = messages.flatMap(({ role, text }) =>
        role === "user" || !text.trim() ? [] : text.trimEnd().split("\n"),
      );
      return lines.length > 0 ? lines.slice(Math.max(0, lines.length - wanted)).join("\n") : "There is no output yet.";
    },
  },
  copy: {
    help: "Copy the last reply, as the model wrote it",
    needs: ["copy"],
    async run({ execute, copy }) {
      const { messages } = await execute({ type: "history" });
      const reply = messages.findLast(({ role, text }) => role === "assistant" && text.trim())?.text;
      if (!reply) throw new UsageError("There is no reply to copy yet.");
      return (await copy?.(reply)) ? "The last reply was sent to the clipboard." : reply;
    },
  },
  jobs: {
    help: "List the commands that are still running, or stop one",
    argument: "stop ID",
    async run({ execute }, text) {
      const id = /^stop\s+(.*)/i.exec(text)?.[1];
      if (text && !id) throw new UsageError("/jobs lists the commands, and /jobs stop ID stops one.");
      const { jobs } = await execute({ type: "jobs", stop: id ? parseCount(id) : undefined });
      return (
        table(jobs.map(({ id, command, log = "" }) => [String(id), oneLine(command, 60), log])) || "Nothing is running."
      );
    },
  },
  tools: { help: "List the tools", run: async ({ execute }) => (await execute({ type: "state" })).tools.join("\n") },
  skills: {
    help: "List the skills",
    run: async ({ execute }) =>
      table(
        (await execute({ type: "skills" })).skills.map(({ name, description }) => [name, oneLine(description, 80)]),
      ) || "There are no skills.",
  },
};
