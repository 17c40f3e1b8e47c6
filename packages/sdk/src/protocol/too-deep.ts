import { jsonNestsDeeperThan, MAX_DEPTH } from "@pi2/ai/internal";

export const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep`;

/** Asked of a request's text, since parsing megabytes of brackets would itself hold every session up for seconds. */
export const isTooDeep = (json: string) => jsonNestsDeeperThan(MAX_DEPTH, json);
