import type { Errand, Report } from "./errands.ts";

export async function showTrace(_: Errand): Promise<Report> {
  throw new Error("Traces cannot be drawn yet.");
}
