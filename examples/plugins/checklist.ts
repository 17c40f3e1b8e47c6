// A declarative plugin: the model keeps a checklist, and is reminded of it at the start of each turn.
import { Type } from "@pi2/agent-core";
import { definePlugin } from "@pi2/sdk";

let open: string[] = [];
const asMarkdown = (items: string[]) => items.map((item) => `- [ ] ${item}`).join("\n") || "Nothing is left.";

export default definePlugin({
  tools: [
    {
      name: "checklist",
      description: "Set the list of the things that are left to do.",
      parameters: Type.Object({ items: Type.Array(Type.String()) }),
      // It touches no file, command or host, so it needs no approval.
      effects: () => [],
      view: ({ items }) => ({ title: `${items.length} to do`, body: asMarkdown(items), language: "markdown" }),
      execute({ items }, ctx) {
        open = items;
        ctx.status(open.length > 0 ? `${open.length} to do` : "");
        return "Noted.";
      },
    },
  ],

  commands: [
    {
      name: "next",
      help: "Pick an item of the checklist for the model to do",
      async run(_, ctx) {
        const item = await ctx.select("Which one?", open);
        return item ? { prompt: `Do this next: ${item}` } : asMarkdown(open);
      },
    },
  ],

  hooks: {
    beforeTurn: () => (open.length > 0 ? { say: `Your checklist:\n${asMarkdown(open)}` } : undefined),
  },
});
