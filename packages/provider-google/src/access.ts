import { readFile } from "node:fs/promises";
import { ProviderError, type ProviderSettings, untilAborted } from "@pi2/ai";
import type * as AuthLibrary from "google-auth-library";
import { PROFILES } from "./profiles.ts";
import { PACKAGES } from "./sdk.ts";

/** The credentials for one request. */
export interface RequestAuth {
  headers: Record<string, string>;
  secret: string;
  project?: string;
}

const SCOPE = "https://www.googleapis.com/auth/cloud-platform";
const VERTEX_KEY = PROFILES.vertex.keyVariable;

/** A key if there is one; else, on Vertex, Application Default Credentials. */
export function authorizer(settings: ProviderSettings) {
  /** Keeps its token until that expires. */
  let auth: AuthLibrary.GoogleAuth | undefined;

  async function defaultCredentials(project: string): Promise<RequestAuth> {
    const { host, env } = settings;
    const { GoogleAuth } = await host.importFrom<typeof AuthLibrary>(PACKAGES, "google-auth-library");
    const file = env?.GOOGLE_APPLICATION_CREDENTIALS;
    try {
      // Given the file's name, the library would take damaged JSON for a private key.
      auth ??= new GoogleAuth({
        scopes: SCOPE,
        projectId: project,
        credentials: file ? JSON.parse(await readFile(file, "utf8")) : undefined,
      });
      const headers = Object.fromEntries(await auth.getRequestHeaders());
      return { headers, secret: headers.authorization?.replace("Bearer ", "") ?? "", project };
    } catch (error) {
      // It would keep a failure too, and the user may be about to sign in.
      auth = undefined;
      throw credentialError(error as Error);
    }
  }

  return async function grant(signal?: AbortSignal): Promise<RequestAuth> {
    const { profile, env, getCredential } = settings;
    const key = (await getCredential?.(signal))?.key.trim();
    if (key) return { headers: { "x-goog-api-key": key }, secret: key };
    if (profile !== "vertex") throw new ProviderError("auth", `There is no key. Set ${PROFILES.google.keyVariable}.`);
    const project = env?.GOOGLE_CLOUD_PROJECT?.trim();
    if (!project) {
      throw new ProviderError(
        "auth",
        `There is no key. Set ${VERTEX_KEY}, or GOOGLE_CLOUD_PROJECT to use Application Default Credentials.`,
      );
    }
    return untilAborted(defaultCredentials(project), signal);
  };
}

function credentialError(error: Error & { status?: number; code?: unknown }): ProviderError {
  // The parser's message quotes the file.
  const reason = error.name === "SyntaxError" ? "the credentials file is not valid JSON" : error.message;
  const failed = `Application Default Credentials failed: ${reason.replace(/\.$/, "")}.`;
  const isOutage = (error.status ?? 0) >= 500 || /^(ECONN|ETIMEDOUT|ENOTFOUND|EAI_AGAIN)/.test(String(error.code));
  if (isOutage) return new ProviderError("transient", failed);
  return new ProviderError("auth", `${failed} Run "gcloud auth application-default login", or set ${VERTEX_KEY}.`);
}
