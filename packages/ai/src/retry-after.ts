export type ResponseHeaders = Readonly<Record<string, string | string[] | undefined>>;

/** How long a failed response asks us to wait, from its headers or from Gemini's `retryDelay` in its body. */
export function retryAfterMs(headers: ResponseHeaders, body: string): number | undefined {
  const after = String(headers["retry-after"] ?? "");
  const hints = [
    Number.parseFloat(String(headers["retry-after-ms"])),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const hint = hints.find(Number.isFinite);
  return hint === undefined ? undefined : Math.max(0, Math.round(hint));
}
