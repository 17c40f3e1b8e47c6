import type * as GenAi from "@google/genai/web";
import type { Host, PackageSet } from "@pi2/ai";

export const PACKAGES: PackageSet = {
  name: "google",
  packages: { "@google/genai": "2.32.0", "google-auth-library": "10.9.1" },
  omitOptional: true,
};

export async function loadSdk(host: Host, signal?: AbortSignal): Promise<typeof GenAi> {
  if (!host.isInstalled(PACKAGES)) await host.confirmDownload("Google's Gen AI SDK (about 30 MB)", signal);
  // The Node entry takes keys, projects and addresses from the environment, and prints warnings about them.
  return host.importFrom(PACKAGES, "@google/genai/web", signal);
}
