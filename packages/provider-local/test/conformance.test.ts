import { MODEL_CASES } from "@pi2/testkit";
import { describe, test } from "vitest";
import { tinyModel } from "./harness.ts";
import { STRICT_TEMPLATE, XML_TEMPLATE } from "./templates.ts";

describe.each([
  ["a recurrent model that knows tools", { architecture: "qwen35", template: XML_TEMPLATE }],
  ["a model that knows none", { template: STRICT_TEMPLATE }],
])("%s", (_, options) => {
  for (const { name, run } of MODEL_CASES) test(name, () => run(tinyModel({ ...options, window: 4096 })));
});
