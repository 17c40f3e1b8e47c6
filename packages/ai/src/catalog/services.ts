/** By a part of its address, the catalog's name for each service on a built-in wire. The first match wins. */
const ADDRESSES: Record<string, string> = {
  "//api.anthropic.com": "anthropic",
  ".openai.azure.com": "azure",
  "//api.cerebras.ai": "cerebras",
  "//api.deepseek.com": "deepseek",
  "//generativelanguage.googleapis.com": "google",
  "//api.x.ai": "grok",
  "//api.groq.com": "groq",
  "//router.huggingface.co": "huggingface",
  "//api.kimi.com": "kimi",
  "//api.minimax.io": "minimax",
  "//api.mistral.ai": "mistral",
  "//api.moonshot.ai": "moonshot",
  "//api.openai.com": "openai",
  "//opencode.ai/inference/go": "opencode-go",
  "//opencode.ai": "opencode-zen",
  "//openrouter.ai": "openrouter",
  "//ai-gateway.vercel.sh": "vercel",
  "//api.z.ai": "zai",
};

/** Their weights are not published, so any other server that has one of their models passes requests on to them. */
export const CLOSED_MAKERS = ["anthropic", "openai", "google", "grok"];
/** The services whose every model is in the common table. */
export const MAKERS = [...CLOSED_MAKERS, "deepseek"];

export function serviceAt(address = ""): string | undefined {
  return Object.entries(ADDRESSES).find(([part]) => address.includes(part))?.[1];
}
