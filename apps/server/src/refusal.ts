import { UsageError } from "@pi2/sdk";
import type { RequestId } from "@pi2/sdk/internal/protocol";
import type { ContentfulStatusCode } from "hono/utils/http-status";

/** A request that is not carried out, with the status that says why. */
export class Refusal extends Error {
  readonly status: ContentfulStatusCode;
  readonly headers: Record<string, string>;

  constructor(status: ContentfulStatusCode, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }

  static of(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    return new Refusal(error instanceof UsageError ? 400 : 500, error instanceof Error ? error.message : String(error));
  }

  answerTo(request_id: RequestId | undefined) {
    return { type: "error", message: this.message, recoverable: true, request_id } as const;
  }
}

export const shuttingDown = () => new Refusal(503, "The server is shutting down.");
