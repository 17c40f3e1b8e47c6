import { dollars, tokens } from "@pi2/ai/text";
import { counted } from "@pi2/client/events";
import type { Mode, Session } from "@pi2/sdk";
import { clip, type Row, rowWidth, type Span, type Style, THEME } from "@pi2/tui";

interface FooterData extends Pick<Session["state"], "model" | "reasoning" | "cost"> {
  mode: Mode;
  contextTokens: number;
  branch: string;
  jobs: number;
}

export const MODE_STYLES: Partial<Record<Mode, Style>> = { auto: THEME.warn, yolo: { ...THEME.bad, bold: true } };
const MIN_MODEL_CELLS = 12;
const CROWDED_PERCENT = 70;

/** If it is too wide, drops the branch and the reasoning level, cuts the model's name, and then drops all but the mode. */
export function footerRow(
  { model, reasoning, cost, mode, contextTokens, branch, jobs }: FooterData,
  width: number,
): Row {
  const percent = model.contextWindow ? Math.round((100 * contextTokens) / model.contextWindow) : undefined;
  // A server that was given by its address has no name, and names its model only at the first request.
  const provider = model.provider === "endpoint" ? "server's model" : model.provider;
  const name: Row = [[`  ${model.model || provider}`, THEME.accent]];
  const thinking: Span = [`reasoning ${reasoning ?? "default"}`, THEME.quiet];
  const always: Span[] = [
    [mode, MODE_STYLES[mode]],
    ...(jobs > 0 ? [[counted(jobs, "job"), THEME.heading] as const] : []),
    [
      `context ${percent === undefined ? tokens(contextTokens) : `${percent}%`}`,
      (percent ?? 0) >= CROWDED_PERCENT ? THEME.warn : THEME.quiet,
    ],
  ];
  if (cost !== null) always.push([dollars(cost), THEME.quiet]);
  const wide = dotted([thinking, ...always]);
  const room = width - rowWidth(name) - rowWidth(wide);
  if (room >= 0) return [...name, ...wide, ...(branch && room >= 8 ? clip(dotted([[branch, THEME.good]]), room) : [])];
  while (always.length > 1 && rowWidth(dotted(always)) > width - Math.min(MIN_MODEL_CELLS, rowWidth(name)))
    always.pop();
  const narrow = dotted(always);
  return clip([...clip(name, Math.max(MIN_MODEL_CELLS, width - rowWidth(narrow))), ...narrow], width);
}

const dotted = (parts: Span[]): Row => parts.flatMap((part): Span[] => [[" · ", THEME.quiet], part]);
