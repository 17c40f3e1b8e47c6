export type ResponseHeaders = Readonly<Record<string, string | string[] | undefined>>;

const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const AMOUNT = /([\d.]+) ?(ms|d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;

/** The ways in which a body states a wait, each with how to read its groups as milliseconds. */
const STATED: [RegExp, (...groups: string[]) => number][] = [
  // Gemini, and a ChatGPT plan.
  [/"(?:retryDelay|resets_in_seconds)":\s*"?([\d.]+)/, (seconds) => Number(seconds) * 1000],
  [/"resets_at":\s*(\d{10})\b/, (seconds) => until(Number(seconds) * 1000)],
  // OpenRouter.
  [/"X-RateLimit-Reset":\s*"(\d{13})"/, (time) => until(Number(time))],
  // MiniMax, and whoever else names the zone.
  [
    /resets? at ([\d-]{10})[T ]([\d:.]{5,12}) ?(Z|[+-]\d\d:?\d\d)/,
    (day, time, zone) => until(Date.parse(`${day}T${time}${zone}`)),
  ],
  // Z.ai, known by its code, means the time in China.
  [/"13\d\d".{0,200}reset at ([\d-]{10}) ([\d:]{8})/, (day, time) => until(Date.parse(`${day}T${time}+08:00`))],
  // OpenCode's "5 days 10 hours", and Groq's "13m45.6s".
  [/(?:resets?|try again) in ((?:[\d.]+ ?[a-z]+,? ?){1,4})/i, duration],
];

/** How long a failed response asks us to wait, from its headers or else from its body. */
export function retryAfterMs(headers: ResponseHeaders, body: string): number | undefined {
  const after = String(headers["retry-after"] ?? "");
  const hints = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    ...STATED.flatMap(([pattern, read]) => {
      const groups = pattern.exec(body)?.slice(1);
      return groups ? read(...groups) : [];
    }),
  ];
  const hint = hints.find(Number.isFinite);
  return hint === undefined ? undefined : Math.max(0, Math.round(hint));
}

/** A reset time in the past is wrong, so it is ignored. */
function until(time: number): number {
  return time > Date.now() ? time - Date.now() : Number.NaN;
}

function duration(words: string): number {
  const parts = [...words.toLowerCase().matchAll(AMOUNT)].map(
    ([, amount, unit = ""]) => Number(amount) * (unit === "ms" ? 1 : (UNIT_MS[unit.charAt(0)] ?? 0)),
  );
  return parts.length > 0 ? parts.reduce((sum, part) => sum + part) : Number.NaN;
}
