// What DeepSeek asks on both of its wires.

import { type Json, object, oneOf } from "./json.ts";
import { only, type Rules } from "./rule.ts";

const MODELS = ["deepseek-v4-pro", "deepseek-flash", "deepseek-v4-flash"];

/** Thinking is on unless it is switched off. */
export const deepseekThinks = (body: Json): boolean => object(body.thinking).type !== "disabled";

export const deepseekRules = (effortOf: (body: Json) => unknown, aliases?: RegExp): Rules => ({
  ...only(["deepseek"], {
    deepseekModel: ({ model, listedModel }) =>
      !oneOf(model, [...MODELS, listedModel]) && !aliases?.test(model) && "Model Not Exist",
    deepseekSwitch: ({ body }) =>
      body.thinking !== undefined &&
      !oneOf(object(body.thinking).type, ["enabled", "disabled"]) &&
      `thinking.type: unknown variant \`${object(body.thinking).type}\`, expected \`enabled\` or \`disabled\``,
    deepseekEffort: ({ body }) =>
      !oneOf(effortOf(body) ?? "high", ["low", "medium", "high", "xhigh", "max"]) &&
      `unknown variant \`${effortOf(body)}\`, expected one of \`low\`, \`medium\`, \`high\`, \`xhigh\`, \`max\``,
    deepseekToolChoice: ({ body }) =>
      deepseekThinks(body) &&
      !oneOf(object(body.tool_choice).type ?? body.tool_choice ?? "auto", ["auto", "none"]) &&
      "Thinking mode does not support this tool_choice",
  }),
});
