import { join } from "node:path";
import { type Environment, Transport } from "@pi2/ai";
import { Pods } from "@pi2/pods";
import { findPlaces } from "@pi2/sdk/manage";

/** In the data home, which the sandbox hides: its sockets lead to a shell on each pod. */
export const podsFolder = (env: Environment) => join(findPlaces("/", [], env).data, "pods");

export function openPods(env: Environment, interactive = false): Pods {
  const transport = new Transport(env);
  return new Pods({ folder: podsFolder(env), env, interactive, get: (url, request) => transport.open(url, request) });
}
