import { classifyFailure, connectionError, ProviderError } from "@pi2/ai";

/** Classifies what the SDK throws while it reads a stream. */
export function streamError(error: unknown, peer: string): ProviderError {
  const { name, message } = error as Error;
  // The SDK puts a few words of its own before the event.
  if (name === "ApiError") return classifyFailure({ body: message.slice(message.indexOf("{")) });
  if (name === "SyntaxError") return new ProviderError("transient", "The server sent a damaged event.");
  return connectionError(error, peer);
}

export function notAStream(contentType: string): ProviderError {
  return new ProviderError("other", `The server answered with ${contentType}, not a stream; check the base URL.`);
}

/** Masks the secret, and adds what only this wire knows. */
export function explain(error: unknown, secret: string): unknown {
  if (!ProviderError.is(error)) return error;
  const { message } = error.masking(secret);
  if (/API key expired/.test(message)) return new ProviderError("auth", message, { status: error.status });
  return error.with(message, /thought.signature/i.test(message) ? { rejected: "thinking" } : {});
}
