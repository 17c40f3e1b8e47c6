/** What the generated tables lack or have wrong, from the vendors' pages as of 2026-12-25. These rows come first. */
export const ADDITIONS: readonly { service: string; row: string; until?: string }[] = [
  { service: "anthropic", row: "claude-sonnet-4-5 200000 64000 1 3 15 0.3 3.75" },
  // A retired name, which now reaches deepseek-flash.
  { service: "deepseek", row: "deepseek-v4-flash 1000000 384000 1 0.3 1.2 0.006" },
  { service: "google", row: "gemini-3.8-flash 1048576 65536 1 0.75 3.75 0.075", until: "2027-01-01" },
  // The higher rates start at 200,000 tokens, not above.
  { service: "grok", row: "grok-4.7 500000 0 1 2 6 0.5 0 199999 2 2" },
];
