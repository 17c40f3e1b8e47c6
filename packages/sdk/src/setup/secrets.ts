import type { Hooks } from "@pi2/agent-core";
import { orNothing } from "@pi2/ai/internal";
import { stripEscapes } from "@pi2/tools";
import type { Redactor } from "@pi2/tools/internal";
import type { LoadedConfig } from "../config/load.ts";
import type { Environment } from "../config/places.ts";
import { knownProfiles } from "../providers/registry.ts";
import type { Setup } from "./setup.ts";

/** What people enter for a server that wants no key. To mask these would only garble their files. */
const PLACEHOLDER = /^(lm-?studio|not[-_]needed|(sk-)?no-key(-required)?|placeholder|anything)$/i;
const SECRET_HEADER = /auth|key|token|secret/i;
export const SLACK_TOKENS: readonly string[] = ["SLACK_APP_TOKEN", "SLACK_BOT_TOKEN"];

function keyVariables(config: LoadedConfig): Set<string> {
  return new Set([
    "PI_API_KEY",
    "PI_AGENT_TOKEN",
    ...SLACK_TOKENS.map((name) => `PI_${name}`),
    // Without a bot, they belong to whatever the user is developing.
    ...(config.slack ? SLACK_TOKENS : []),
    ...[...knownProfiles(config).values()].flatMap(({ keyVariable }) => keyVariable ?? []),
  ]);
}

/** Every key that pi2 knows of, as pairs of a name and a value. */
export function knownKeys(config: LoadedConfig, env: Environment): [string, string][] {
  const keys: [string, string | undefined][] = [...keyVariables(config)].map((name) => [name, env[name]]);
  keys.push(["server.token", config.server?.token]);
  for (const [name, { apiKey, headers = {} }] of Object.entries(config.providers ?? {})) {
    keys.push([`${name}.apiKey`, apiKey]);
    for (const [header, value] of Object.entries(headers)) {
      if (SECRET_HEADER.test(header)) keys.push([`${name}.${header}`, value.replace(/^(Bearer|Basic) /i, "")]);
    }
  }
  return keys.flatMap(([name, value = ""]) =>
    value.trim() && !PLACEHOLDER.test(value.trim()) ? [[name, value.trim()]] : [],
  );
}

/** The user's environment, less each variable that holds a key, by whatever name, unless it is in `keep`. */
export function withoutKeys({ config, env, redactor }: Setup, keep: readonly string[] = []): Environment {
  const variables = keyVariables(config);
  const holdsKey = (name: string, value = "") => variables.has(name) || redactor.redact(value) !== value;
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => keep.includes(name) || !holdsKey(name, value)),
  );
}

export const commandEnvironment = (setup: Setup) => withoutKeys(setup, setup.config.bash?.passEnv);

/** Whichever tool a result comes from, no key and no escape sequence in it gets to the model or the log. */
export function cleanResults(redactor: Redactor): Hooks {
  const clean = (text: string) => redactor.redact(stripEscapes(text));
  return {
    name: "clean results",
    async afterToolResult({ call, output: { content, details, ...rest } }) {
      // The call may have made a secret, and shown it. A hook that throws would clean nothing.
      await redactor.source?.findFor(call.effects, "after").catch(() => {});
      return {
        ...rest,
        // The log may keep them. Those that JSON cannot hold are dropped, for the same reason.
        details: details && orNothing(() => redactJson(details, redactor)),
        content:
          typeof content === "string"
            ? clean(content)
            : content.map((part) => (part.type === "text" ? { ...part, text: clean(part.text) } : part)),
      };
    },
  };
}

/** A copy of `value` in which no string holds a key. */
export function redactJson<Value extends object>(value: Value, redactor: Redactor): Value {
  return JSON.parse(JSON.stringify(value, (_, item) => (typeof item === "string" ? redactor.redact(item) : item)));
}
