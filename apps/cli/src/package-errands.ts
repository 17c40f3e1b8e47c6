import type { Errand, Report } from "./errands.ts";

export async function install(_: Errand): Promise<Report> {
  throw new Error("Provider packages cannot be installed yet.");
}

export const uninstall = install;
