import { loadClientConnectConfig } from "@temporalio/envconfig";

declare const PI2_VERSION: string;

export const VERSION = PI2_VERSION;

/** Only the same code can replay a workflow, so each version has its own workers. */
export const QUEUE = `pi2-${VERSION}`;

/** The namespace, TLS and API key come from Temporal's own variables and config file. */
export function settingsFor(address: string) {
  if (!/^([\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i.test(address))
    throw new Error(`--cluster takes HOST:PORT, such as localhost:7233, not "${address}".`);
  const { connectionOptions, namespace = "default" } = loadClientConnectConfig();
  const { tls, apiKey, metadata } = connectionOptions;
  return { namespace, connection: { address, tls, apiKey, metadata } };
}

/** The innermost cause says what happened. */
export function causeOf(error: unknown): string {
  const { cause, message = String(error) } = error as Error;
  return cause ? causeOf(cause) : message;
}

export function cannotConnect(address: string, error: unknown): Error {
  return new Error(
    `Cannot use the Temporal server at ${address}. Check that it runs, and TEMPORAL_NAMESPACE, TEMPORAL_TLS and TEMPORAL_API_KEY. (${causeOf(error)})`,
  );
}
