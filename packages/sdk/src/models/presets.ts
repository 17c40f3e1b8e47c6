import type { Config } from "../config/schema.ts";

/** What pi2 does with a profile, beyond reaching it. */
interface Preset extends Pick<Config, "auto"> {
  ladder?: NonNullable<Config["escalate"]>["ladder"];
  /** It stays on its own model: no other can be chosen, and nothing routes. */
  fixed?: boolean;
  /** It starts with a one-sentence prompt and two tools. */
  minimal?: boolean;
}

export const PRESETS: Record<string, Preset> = {
  deepseek: {
    auto: { light: "deepseek-flash", pro: "deepseek-v4-pro" },
    ladder: [
      { model: "deepseek-flash", reasoning: "off" },
      { model: "deepseek-v4-pro", reasoning: "high" },
      { model: "deepseek-v4-pro", reasoning: "max" },
    ],
  },
  "deepseek-lite": { fixed: true },
  "dsv4-b": { fixed: true, minimal: true },
};
