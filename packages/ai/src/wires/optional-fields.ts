import type { OptionalField } from "../optional-fields.ts";

const named = (key: string): OptionalField => ({ refusal: new RegExp(`\\b${key}\\b`), paths: [key] });

/** A refusal that names a message is about replayed thinking, not about the thinking setting. */
const aboutSetting = (words: string) => new RegExp(`^(?!.*\\b(messages|input)[.[]\\d).*(${words})`, "i");

const EFFORT = ["reasoning_effort", "reasoning.effort", "output_config", "chat_template_kwargs.reasoning_effort"];

/** What the three wires send that a request can do without. The narrower remedy comes first. */
export const OPTIONAL_FIELDS: readonly OptionalField[] = [
  { refusal: /stream_options|include_usage/, paths: ["stream_options"] },
  named("prompt_cache_key"),
  named("temperature"),
  named("tool_stream"),
  { refusal: /eager_input_streaming/, paths: ["tools.*.eager_input_streaming"] },
  {
    refusal: /cache_control/,
    paths: ["cache_control", "system.*.cache_control", "messages.*.content.*.cache_control"],
  },
  // A deployment's name can hide that it is one of OpenAI's reasoning models.
  {
    refusal: /use .max_completion_tokens. instead/i,
    paths: ["max_tokens"],
    instead: ({ max_tokens }) => ({ max_completion_tokens: max_tokens }),
  },
  // DeepSeek, Kimi and older Claude models will not think on from tool calls that were made without thinking.
  {
    refusal: /must be passed back to the API|reasoning_content is missing|expected .thinking. or/i,
    paths: EFFORT,
    instead: () => ({ thinking: { type: "disabled" } }),
    scope: "request",
  },
  {
    refusal: /messages.*reasoning.*(unsupported|not permitted)/i,
    paths: ["messages.*.reasoning_content", "messages.*.reasoning"],
  },
  { refusal: /reasoning.summar/, paths: ["reasoning.summary"] },
  { refusal: /encrypted.content|['"(]include['")]/i, paths: ["include"] },
  { refusal: /chat_template/, paths: ["chat_template_kwargs"] },
  // A model that refuses one level of reasoning may well take another.
  { refusal: /effort|output_config/i, paths: EFFORT, scope: "value" },
  {
    refusal: aboutSetting("reasoning|thinking"),
    paths: [...EFFORT, "reasoning", "thinking", "include"],
    scope: "value",
  },
];
