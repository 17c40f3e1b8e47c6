import type { Progress } from "@pi2/pods";
import type { Output } from "../output.ts";

/** Shows steps as lines on stderr. A terminal has the latest detail below them, and a log gets each tenth of the way. */
export function progressPrinter(output: Output): (progress: Progress) => void {
  const canPin = process.stderr.isTTY && process.env.TERM !== "dumb";
  let last = "";
  return (progress) => {
    if (progress.type !== "detail") {
      output.pin([]);
      return output.note(progress.text, progress.type === "warning" ? "yellow" : undefined);
    }
    const { text, done = 0, total } = progress;
    const point = total ? `${Math.floor((done / total) * 10)} tenths` : text;
    if (canPin) output.pin([`  ${text}`]);
    else if (point !== last) output.note(`  ${text}`);
    last = point;
  };
}
