// The wording of events alone, for a front end that takes no commands and must start quickly.
export { MODE_HELP, remarkOn } from "./wording/events.ts";
export { counted, duration, footer } from "./wording/figures.ts";
export { callSubject, type EventOf, summariseResult } from "./wording/tool-calls.ts";
