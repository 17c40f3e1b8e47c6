/** The services that apply Anthropic's own checks. Other hosts of the wire only borrow its shape. */
export const ANTHROPIC_HOSTS = ["generic", "anthropic", "anthropic-aws"] as const;

export interface Claude {
  /** NaN for any other model, so that no comparison holds. */
  version: number;
  /** Thinking cannot be switched off, nor a tool forced. */
  alwaysThinks: boolean;
  /** Signatures are bound to all that came before them. */
  bindsThinking: boolean;
}

export function claude(model: string): Claude {
  // Both `claude-opus-4-5-20251101` and the older `claude-3-7-sonnet`.
  const [, family = "", major, minor = 0] = /claude-(?:([a-z]+)-)?(\d+)(?:[-.](\d)(?!\d))?/.exec(model) ?? [];
  const version = Number(`${major}.${minor}`);
  const fable = family === "fable" || family === "mythos";
  return {
    version,
    alwaysThinks: fable || (version >= 5.5 && family !== "haiku"),
    bindsThinking: fable || version >= 5.5,
  };
}
