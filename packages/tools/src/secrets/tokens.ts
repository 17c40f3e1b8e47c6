// The tokens of well-known services. Each has a prefix of its own, so that it can be told from a hash or an id.
// Not secretlint's rules: they need Node 22, export no patterns, and run only asynchronously on whole texts.

const BASE62 = "[A-Za-z\\d]";
const BASE64URL = "[\\w-]";
const HEX = "[\\da-f]";

/** A name, the prefixes, and what follows them. Only letters, digits and `_.-` can be a part of a token. */
const TOKENS: [name: string, prefixes: string, body: string][] = [
  ["1Password token", "ops_", `ey${BASE64URL}{100,}`],
  ["age key", "AGE-SECRET-KEY-1", "[A-Z\\d]{58}"],
  ["Anthropic key", "sk-ant-", `${BASE64URL}{40,}`],
  ["Atlassian token", "ATATT3", `${BASE64URL}{100,}`],
  ["AWS key", "AKIA ASIA", "[A-Z\\d]{16}"],
  ["Databricks token", "dapi", `${HEX}{32}`],
  ["DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", `${HEX}{64}`],
  ["Docker token", "dckr_pat_ dckr_oat_", `${BASE64URL}{27,}`],
  ["Doppler token", "dp.pt. dp.st. dp.ct. dp.sa.", `(?:${BASE64URL}{2,35}\\.)?${BASE62}{40,44}`],
  ["Figma token", "figd_", `${BASE64URL}{40,}`],
  ["GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", `${BASE62}{36,}`],
  ["GitHub token", "github_pat_", "\\w{60,}"],
  ["GitLab token", "glpat- gldt- glrt- glptt-", `${BASE64URL}{20,}(?:\\.\\w+)*`],
  ["Google key", "AIza", `${BASE64URL}{35}`],
  ["Google secret", "GOCSPX-", `${BASE64URL}{28}`],
  ["Google token", "ya29.", "[\\w.-]{50,}"],
  ["Grafana token", "glsa_ glc_", "\\w{32,}"],
  ["Groq key", "gsk_", `${BASE62}{52}`],
  ["Hugging Face token", "hf_", `${BASE62}{34,}`],
  ["Linear key", "lin_api_", `${BASE62}{32,}`],
  ["Notion token", "ntn_", `${BASE62}{46}`],
  ["npm token", "npm_", `${BASE62}{36}`],
  ["OpenAI key", "sk-proj- sk-svcacct- sk-admin-", `${BASE64URL}{40,}`],
  ["OpenRouter key", "sk-or-v1-", `${HEX}{64}`],
  ["API key", "sk-", `${BASE62}{32,}`],
  ["Postman key", "PMAK-", `${HEX}{24}-${HEX}{34}`],
  ["Pulumi token", "pul-", `${HEX}{40}`],
  ["PyPI token", "pypi-", `AgE${BASE64URL}{50,}`],
  ["RubyGems key", "rubygems_", `${HEX}{48}`],
  ["SendGrid key", "SG.", `${BASE64URL}{22}\\.${BASE64URL}{43}`],
  ["Shopify token", "shpat_ shpss_ shpca_ shppa_", `${BASE62}{32,}`],
  ["Slack token", "xoxb- xoxp- xoxa- xoxe- xoxr- xoxs- xapp-", `\\d${BASE64URL}{30,}`],
  ["Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_ whsec_", `${BASE62}{24,}`],
  ["Supabase key", "sbp_ sb_secret_", `${BASE64URL}{30,}`],
  ["Tailscale key", "tskey-", `${BASE64URL}{30,}`],
  ["Vault token", "hvs. hvb. hvr.", `${BASE64URL}{24,}`],
  ["Vercel token", "vcp_ vci_ vca_ vcr_ vck_", `${BASE62}{24,}`],
  ["xAI key", "xai-", `${BASE62}{60,}`],
];

/** No token above is shorter. */
export const MIN_TOKEN_CHARS = 20;
export const PREFIXES = TOKENS.flatMap(([, prefixes]) => prefixes.split(" "));
export const TOKEN_NAMES = new Set(TOKENS.map(([name]) => name));

const anyOf = (prefixes: string[]) => `(?:${prefixes.join("|").replaceAll(".", "\\.")})`;
/** As in `\nghp_…` within a JSON string. */
const START = "(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]))";

export const PREFIX = new RegExp(START + anyOf(PREFIXES), "g");
const BODIES = TOKENS.map(([name, prefixes, body]) => ({
  name,
  pattern: new RegExp(`${anyOf(prefixes.split(" "))}(${body})(?![A-Za-z\\d])`, "y"),
}));
const STAND_IN = /example|sample|dummy|redacted|placeholder|your[-_]|xxxxx|000000|123456|abcdef|(.)\1{7}/i;

/** Whether it is made of words, or is a dummy value from documentation or tests. */
export const isDummyValue = (text: string) =>
  STAND_IN.test(text) || text.replace(/[A-Z]?[a-z]{3,}|[-_.]/g, "").length < text.length / 5;

/** The token that starts at `at`, if it has just the form that its service gives it. */
export function tokenAt(text: string, at: number): { name: string; value: string; isReal: boolean } | undefined {
  for (const { name, pattern } of BODIES) {
    pattern.lastIndex = at;
    const [value, body = ""] = pattern.exec(text) ?? [];
    if (value) return { name, value, isReal: !isDummyValue(body) };
  }
}
