import { classifyFailure, connectionError, ProviderError } from "@pi2/ai";

/** Inside a stream an exception has only its name. These are the statuses that it has outside. */
const STATUSES: Record<string, number> = {
  accessdeniedexception: 403,
  throttlingexception: 429,
  validationexception: 400,
};

/** Classifies what the SDK throws while it reads a stream. */
export function streamError(error: unknown, peer: string): ProviderError {
  const { name, message } = error as Error;
  if (!name.endsWith("Exception")) return connectionError(error, peer);
  return classifyFailure({ status: STATUSES[name.toLowerCase()], body: { message } });
}

export function notAStream(contentType: string): ProviderError {
  return new ProviderError("other", `The server answered with ${contentType}, not a stream; check the base URL.`, {
    notServed: contentType.includes("html"),
  });
}

/** Masks the secrets, which the answer to a bad signature quotes. */
export function explain(error: unknown, secrets: string[]): unknown {
  return ProviderError.is(error) ? error.masking(...secrets) : error;
}
