import { HostError, type HostErrorKind } from "@pi2/host";
import { UsageError } from "@pi2/sdk";
import type { RequestId } from "@pi2/sdk/protocol";
import type { ContentfulStatusCode } from "hono/utils/http-status";

const STATUSES: Record<HostErrorKind, ContentfulStatusCode> = {
  above_ceiling: 403,
  cancelled: 400,
  cannot_open: 409,
  closed: 503,
  goal_running: 409,
  missed_events: 410,
  overloaded: 429,
};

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
    if (error instanceof HostError) {
      const { kind, needs } = error;
      const message = kind === "closed" ? "The server is shutting down." : error.message;
      const advice = needs ? ` It needs: pi2 serve --mode ${needs}` : "";
      return new Refusal(STATUSES[kind], message + advice, kind === "overloaded" ? { "Retry-After": "1" } : {});
    }
    return new Refusal(error instanceof UsageError ? 400 : 500, error instanceof Error ? error.message : String(error));
  }

  answerTo(request_id: RequestId | undefined) {
    return { type: "error", message: this.message, recoverable: true, request_id } as const;
  }
}
