import type { Activity } from "@pi2/host/pool";
import type { SessionEvent } from "@pi2/sdk";
import { eventsOf, type HttpError } from "./http-stream.ts";

export type { Activity };

/** A session up to now. */
export interface SessionView {
  /** Its last turns, and then the running one so far. */
  events: SessionEvent[];
  /** How many turns came before them. */
  omitted: number;
  /** Those that wait for an answer, oldest first. */
  questions: Extract<SessionEvent, { type: "permission_request" | "question" }>[];
}

export interface WatchOptions {
  /** How many turns a view has; by default all. */
  last?: number;
  /** The most messages that a view has, since one turn can have thousands. */
  messages?: number;
  signal?: AbortSignal;
  /** Replaces all that was heard before. It comes first, and again when events cannot bring the client up to date. */
  onView?(view: SessionView): void;
  onEvent?(event: SessionEvent): void;
  onActivity?(activity: Activity): void;
  /** `problem` says why there is no connection. */
  onConnection?(connected: boolean, problem?: string): void;
}

type Heard = SessionEvent | ({ type: "view" } & SessionView) | ({ type: "activity" } & Activity);

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5000;
/** Asking again would change nothing. */
const FINAL = [400, 401, 403, 404];

export async function watch(connect: (lastId?: string) => Promise<Response>, options: WatchOptions): Promise<void> {
  const { signal, onView, onEvent, onActivity, onConnection } = options;
  let lastId: string | undefined;
  for (let wait = FIRST_WAIT_MS; !signal?.aborted; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    const response = await connect(lastId).catch((error: HttpError) => error);
    let problem = "The connection was lost.";
    if (response instanceof Error) {
      if (FINAL.includes(response.status)) throw response;
      problem = response.message;
    } else {
      onConnection?.(true);
      for await (const { id, event } of eventsOf<Heard>(response)) {
        if (signal?.aborted) return;
        lastId = id ?? lastId;
        if (event.type === "view") onView?.(event);
        else if (event.type === "activity") onActivity?.(event);
        // One without an id is the stream's own, and its last.
        else if (event.type === "error" && id === undefined) problem = event.message;
        else onEvent?.(event);
        if (event.type === "activity") wait = FIRST_WAIT_MS;
      }
    }
    if (signal?.aborted) return;
    onConnection?.(false, problem);
    await pause(wait, signal);
  }
}

function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
}
