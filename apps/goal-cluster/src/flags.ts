const TEXT = { type: "string" } as const;
/** The flags of pi2-worker. */
export const OPTIONS = {
  cluster: TEXT,
  slots: TEXT,
  remote: TEXT,
  mode: TEXT,
  sandbox: TEXT,
  "sandbox-network": TEXT,
  provider: TEXT,
  "context-window": TEXT,
  reasoning: TEXT,
  model: { ...TEXT, short: "m" },
  endpoint: { ...TEXT, short: "e" },
  setup: { ...TEXT, multiple: true },
  allow: { ...TEXT, multiple: true },
  deny: { ...TEXT, multiple: true },
  yes: { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;
