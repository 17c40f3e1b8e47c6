import type { Challenge } from "./oauth/stored.ts";

/** The server no longer knows the session, so it has not run the call. */
export class SessionExpired extends Error {}

/** The server has refused the request, and a sign-in would help. */
export class NeedsLogin extends Error {
  readonly challenge: Challenge;

  constructor(message: string, challenge: Challenge) {
    super(message);
    this.challenge = challenge;
  }
}
