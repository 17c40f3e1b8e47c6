import { deepseekRules, deepseekThinks } from "../deepseek-rules.ts";
import { type Json, object, oneOf, string } from "../json.ts";
import type { Rules } from "../rule.ts";
import { ANTHROPIC_HOSTS, claude } from "./claude.ts";
import { eachMessage } from "./request.ts";

const only = ANTHROPIC_HOSTS;
const BINDING_BETA = "thinking-binding-controls-2026-08-01";

const modeOf = (body: Json) => object(body.thinking).type;
const effortOf = (body: Json) => object(body.output_config).effort;

export const THINKING_RULES: Rules = {
  thinkingType: {
    only,
    check: ({ body }) =>
      body.thinking !== undefined &&
      !oneOf(modeOf(body), ["enabled", "disabled", "adaptive", "between_tools"]) &&
      `thinking: Input tag '${modeOf(body)}' does not match any of the expected tags`,
  },
  adaptiveOnOldModel: {
    only,
    check: ({ body, model }) =>
      modeOf(body) === "adaptive" && claude(model).version < 4.6 && "adaptive thinking is not supported on this model",
  },
  budgetOnNewModel: {
    only,
    check: ({ body, model }) =>
      modeOf(body) === "enabled" &&
      claude(model).version >= 4.7 &&
      '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.',
  },
  thinkingOff: {
    only,
    check: ({ body, model }) =>
      modeOf(body) === "disabled" &&
      claude(model).alwaysThinks &&
      '"thinking.type.disabled" is not supported for this model.',
  },
  budgetFloor: {
    only,
    check: ({ body }) =>
      modeOf(body) === "enabled" &&
      !(Number(object(body.thinking).budget_tokens) >= 1024) &&
      "thinking.enabled.budget_tokens: Input should be greater than or equal to 1024",
  },
  budgetCeiling: {
    only,
    check: ({ body }) =>
      Number(object(body.thinking).budget_tokens) >= Number(body.max_tokens) &&
      "`max_tokens` must be greater than `thinking.budget_tokens`.",
  },
  effort: {
    only,
    check: ({ body }) =>
      !oneOf(effortOf(body) ?? "high", ["low", "medium", "high", "xhigh", "max"]) &&
      "output_config.effort: Input should be 'low', 'medium', 'high', 'xhigh' or 'max'",
  },
  bindingControl: {
    only,
    check: ({ body, headers }) =>
      object(body.thinking).block_binding !== undefined &&
      (modeOf(body) === "disabled" || !string(headers["anthropic-beta"]).includes(BINDING_BETA)) &&
      `thinking.${modeOf(body)}.block_binding: Extra inputs are not permitted`,
  },

  ...deepseekRules(effortOf, /^claude/),
  deepseekReplay: {
    only: ["deepseek"],
    check: ({ body }) =>
      deepseekThinks(body) &&
      eachMessage(
        body,
        (blocks) =>
          blocks.some(({ type }) => type === "tool_use") &&
          !blocks.some(({ type }) => type === "thinking") &&
          "The `content[].thinking` in the thinking mode must be passed back to the API.",
      ),
  },
};
