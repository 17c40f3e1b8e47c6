import type { Transport } from "../http/transport.ts";
import type { Credential } from "../provider.ts";

export interface OAuthContext {
  transport: Transport;
  /** Where the authorisation server is: the flow's own `issuer`, unless the user has set another. */
  issuer: string;
  signal?: AbortSignal;
}

export interface LoginContext extends OAuthContext {
  /** A UUID, the same for every sign-in from this installation. */
  installationId: string;
  /** Sends the user to a page, where they may have to enter `code`. */
  visit(url: string, code?: string): void;
}

/** How a profile signs in. The application stores the result, and refreshes it under a lock. */
export interface OAuth {
  issuer: string;
  login(context: LoginContext): Promise<Credential>;
  refresh?(credential: Credential, context: OAuthContext): Promise<Credential>;
}
