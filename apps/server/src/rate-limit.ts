import { Refusal } from "./refusal.ts";

/** A bucket that holds a minute's requests, and fills evenly. Returns the function that takes one out. */
export function rateLimit(perMinute: number, now = () => performance.now()): () => void {
  const intervalMs = 60_000 / perMinute;
  let left = perMinute;
  let counted = now();
  return () => {
    const time = now();
    left = Math.min(perMinute, left + (time - counted) / intervalMs);
    counted = time;
    if (left >= 1) return void left--;
    const seconds = Math.ceil(((1 - left) * intervalMs) / 1000);
    const message = `This server takes ${perMinute} requests a minute (server.rateLimit). Try again in ${seconds} s.`;
    throw new Refusal(429, message, { "Retry-After": String(seconds) });
  };
}
