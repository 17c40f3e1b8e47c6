// OpenCode serves each model on one wire. Which one is from the catalog of @earendil-works/pi-ai 1.11.
import { only, type Rules } from "./rule.ts";
import type { ScriptedWire } from "./script.ts";

/** The first match counts, and any other model is on Chat. */
const WIRES: { model: RegExp; wire: ScriptedWire; onlyOnGo?: boolean }[] = [
  { model: /^(gpt|grok|muse|subq)-/, wire: "responses" },
  { model: /^gemini-/, wire: "gemini" },
  { model: /^(claude-|qwen3\.\d-(plus|flash))/, wire: "messages" },
  { model: /^(qwen.*-max|minimax-m\d$)/, wire: "messages", onlyOnGo: true },
];

const rules = (wire: ScriptedWire, format: string): Rules => ({
  ...only(["opencode"], {
    opencodeWire: {
      status: 401,
      code: "ModelError",
      check: ({ model, path }) => {
        const served = WIRES.find((row) => row.model.test(model) && (!row.onlyOnGo || path.includes("/go/")));
        return (served?.wire ?? "chat") !== wire && `Model ${model} is not supported for format ${format}`;
      },
    },
    opencodeSession: ({ headers }) => !headers["x-opencode-session"] && "The x-opencode-session header is required.",
  }),
});

export const OPENCODE_RULES = {
  chat: rules("chat", "oa-compat"),
  responses: rules("responses", "openai"),
  messages: rules("messages", "anthropic"),
  gemini: rules("gemini", "google"),
};
