import { sanitize } from "./text/sanitize.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Elsewhere OSC 9;4 may be taken for a notification, so only terminals that are known to draw it get it. */
export function showsProgress({
  TERM_PROGRAM: program,
  TERM_PROGRAM_VERSION: version = "",
  ...env
}: Environment): boolean {
  if (env.TMUX) return false;
  const [major = 0, minor = 0] = version.split(".").map((part) => Number.parseInt(part, 10));
  const since = (wanted: number) => major + minor / 100 >= wanted;
  const known = (program === "ghostty" && since(1.02)) || (program === "iTerm.app" && since(3.06));
  return known || Boolean(env.WT_SESSION || env.ConEmuPID) || Number(env.VTE_VERSION) >= 7900;
}

export const hasTrueColour = ({ COLORTERM = "", NO_COLOR }: Environment) =>
  !NO_COLOR && /^(truecolor|24bit)$/.test(COLORTERM);

/** OSC 11. A terminal that does not know it says nothing. */
export const BACKGROUND_QUERY = "\x1b]11;?\x07";

/** 0xRRGGBB of an answer such as `rgb:ffff/ffff/ffff`, whose parts have one to four digits. */
export function parseColour(answer: string): number | undefined {
  const parts = /^rgba?:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})/i.exec(answer)?.slice(1);
  return parts?.reduce((rgb, part) => (rgb << 8) | Number.parseInt(part.repeat(2).slice(0, 2), 16), 0);
}

export const progressSequence = (working: boolean) => `\x1b]9;4;${working ? 3 : 0}\x07`;

/** A desktop notification where the terminal is known to make one, and else the bell. */
export function alertSequence(message: string, { TMUX, TERM_PROGRAM = "", KITTY_WINDOW_ID }: Environment): string {
  const notifies = !TMUX && (KITTY_WINDOW_ID || ["ghostty", "iTerm.app", "WezTerm"].includes(TERM_PROGRAM));
  return notifies ? `\x1b]9;${sanitize(message.slice(0, 200)).replace(/[\n;]/g, " ")}\x07` : "\x07";
}

/** OSC 52, which reaches the user's own clipboard also over SSH. */
export const copySequence = (text: string) => `\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`;
