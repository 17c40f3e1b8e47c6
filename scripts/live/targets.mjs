// A target says how pi2 reaches one endpoint, and what is known of it beforehand.
import { basename } from "node:path";

/** Both endpoints of the llama-server that we started. */
export function llamaTargets(origin, model, contextWindow) {
  const known = { maxTokens: 160, expected: { model: basename(model), contextWindow } };
  return [
    { ...known, wire: "chat", provider: { name: "llamacpp" }, flags: ["-e", `${origin}/v1`] },
    {
      ...known,
      wire: "messages",
      provider: { name: "live", config: { wire: "messages", baseUrl: origin } },
      flags: [],
    },
  ];
}

export function ownTarget({ endpoint, wire = "chat", model }, apiKey) {
  if (!["chat", "messages"].includes(wire)) throw new Error(`--wire is chat or messages, not ${wire}.`);
  const baseUrl = wire === "messages" ? endpoint.replace(/\/v1\/?$/, "") : endpoint;
  // pi2 fills the reference in, so the key is never written to the scratch config.
  const config = { wire, baseUrl, model, apiKey: apiKey ? `\${PI_API_KEY}` : undefined };
  // The model may think before it answers.
  return { wire, apiKey, maxTokens: 2048, provider: { name: "live", config }, flags: [] };
}
