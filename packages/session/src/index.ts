export { FORMAT_VERSION, SessionError } from "./format.ts";
export type { SessionFile } from "./session-file.ts";
export { type OpenSession, SessionStore } from "./store.ts";
