import type * as Runtime from "@aws-sdk/client-bedrock-runtime";
import type * as Core from "@aws-sdk/core/client";
import type { Host, PackageSet } from "@pi2/ai";

export type Sdk = typeof Runtime;

export const PACKAGES: PackageSet = {
  name: "bedrock",
  packages: { "@aws-sdk/client-bedrock-runtime": "3.1197.0", "@aws-sdk/core": "3.982.2" },
};

export async function loadSdk(host: Host, signal?: AbortSignal): Promise<Sdk> {
  if (!host.isInstalled(PACKAGES)) await host.confirmDownload("the AWS SDK for Bedrock (about 10 MB)", signal);
  const { state } = await host.importFrom<typeof Core>(PACKAGES, "@aws-sdk/core/client", signal);
  // On Node 20 it would print eight lines about its future versions, into the middle of the user's screen.
  state.warningEmitted = true;
  return host.importFrom(PACKAGES, "@aws-sdk/client-bedrock-runtime", signal);
}
