import { installedHost } from "@pi2/testkit";
import provider from "../src/index.ts";

export const host = installedHost((name) => import(name));

/** `baseUrl` is that of a test server. */
export const bedrockModel = ({ baseUrl, profile = "bedrock", ...settings }) =>
  provider.createModel({
    profile,
    instance: profile,
    host,
    baseUrl,
    getCredential: async () => ({ key: "a-key-for-the-test" }),
    ...settings,
  });
