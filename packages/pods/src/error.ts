/**
 * `usage`: the request itself is wrong. `unreachable`: the network or the machine is down, which may pass.
 * `access`: ssh was refused, or refuses the host. `stopped`: the model's server is not answering.
 */
export type PodErrorKind = "usage" | "unreachable" | "access" | "stopped" | "failed";

/** Its message names the cause and the remedy. */
export class PodError extends Error {
  override readonly name = "PodError";
  readonly kind: PodErrorKind;

  constructor(kind: PodErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export const isKind = (error: unknown, kind: PodErrorKind) => error instanceof PodError && error.kind === kind;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
