const BRAND = Symbol.for("pi2.ProviderError");

export type ErrorKind = "overflow" | "rate" | "transient" | "auth" | "quota" | "other";

export interface ErrorFacts {
  status?: number;
  /** How long the service asked us to wait. */
  retryAfterMs?: number;
  /** Whether the same request may succeed later. By default, true for `rate` and `transient`. */
  retryable?: boolean;
  /** For `quota`: it is a plan's limit, which resets by itself. `retryAfterMs` says when, if the service did. */
  resets?: boolean;
  /** No connection could be made. */
  unreachable?: boolean;
  /** A 404, a web page or an unloaded model: a wrong setting at first, but an outage once the model has answered. */
  notServed?: boolean;
  /** Content that the service refuses; the request would pass without it. */
  rejected?: "images" | "thinking";
}

export class ProviderError extends Error implements ErrorFacts {
  readonly [BRAND] = true;
  override readonly name = "ProviderError";
  readonly kind: ErrorKind;
  readonly retryable: boolean;
  declare readonly status?: number;
  declare readonly retryAfterMs?: number;
  declare readonly resets?: boolean;
  declare readonly unreachable?: boolean;
  declare readonly notServed?: boolean;
  declare readonly rejected?: ErrorFacts["rejected"];

  constructor(kind: ErrorKind, message: string, facts: ErrorFacts = {}) {
    super(message);
    Object.assign(this, facts);
    this.kind = kind;
    this.retryable = facts.retryable ?? (kind === "rate" || kind === "transient");
  }

  /** Use this, not `instanceof`: a provider package brings its own copy of the class. */
  static is(value: unknown): value is ProviderError {
    return typeof value === "object" && value !== null && BRAND in value;
  }

  /** The same error without `secrets`, which some services quote when they refuse them, whole or only their start. */
  masking(...secrets: (string | undefined)[]): ProviderError {
    const starts = secrets.flatMap((secret = "") => (secret.length >= 8 ? secret.slice(0, 12) : []));
    return this.with(
      this.message.replace(/\S{8,}/g, (word) => (starts.some((start) => word.includes(start)) ? "[key]" : word)),
    );
  }

  /** The same error in other words, or with more known about it. */
  with(message: string, facts: ErrorFacts = {}): ProviderError {
    const { status, retryAfterMs, retryable, resets, unreachable, notServed, rejected } = this;
    const known = { status, retryAfterMs, retryable, resets, unreachable, notServed, rejected };
    return new ProviderError(this.kind, message, { ...known, ...facts });
  }
}
