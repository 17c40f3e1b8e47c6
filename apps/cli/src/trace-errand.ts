import { readTrace } from "@pi2/sdk/internal/manage";
import type { Errand, Report } from "./errands.ts";
import { waterfall } from "./waterfall.ts";

export async function showTrace({ setup, argument, output }: Errand): Promise<Report> {
  const trace = readTrace(await setup(), argument);
  if (trace.damaged > 0)
    output.note(`${trace.file} is damaged: ${trace.damaged} of this trace's lines could not be read.`, "yellow");
  return { text: waterfall(trace, process.stdout.columns || 160), data: trace };
}
