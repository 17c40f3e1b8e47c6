import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { createTools } from "@pi2/tools";
import { createHost } from "../models/host.ts";
import { LOCAL_SERVERS, probeServer, type ServerProbe } from "../models/local-servers.ts";
import { Router } from "../models/router.ts";
import { type InstalledProvider, importProvider, installedProviders } from "../providers/installed-providers.ts";
import { readSetup, type Setup, type SetupOptions } from "../setup/setup.ts";
import { listKeys, listTokens } from "./keys.ts";

export interface Finding {
  section: "Files" | "Keys" | "Provider packages" | "Local servers" | "Model" | "Programs";
  /** `bad` keeps pi2 from working; `warn` will get in the way. */
  status: "ok" | "info" | "warn" | "bad";
  text: string;
  fix?: string;
}

/** The prompt, the tools and a few files already fill a smaller window. */
const WORKABLE_WINDOW = 16_000;

const PROGRAMS = { bash: "commands", git: "the git tool and undo" };

/** The checks of `pi2 doctor`. It contacts the local servers, and nothing else. */
export async function checkSetup(options: SetupOptions): Promise<Finding[]> {
  const warnings: Finding[] = [];
  let setup: Setup;
  try {
    setup = await readSetup(options, (text) => warnings.push({ section: "Files", status: "warn", text }));
  } catch (error) {
    return [{ section: "Files", status: "bad", text: messageOf(error) }];
  }
  const probes = await Promise.all(Object.keys(LOCAL_SERVERS).map((name) => probeServer(name, setup)));
  return [
    ...files(setup),
    ...warnings,
    ...keys(setup),
    ...(await Promise.all(installedProviders(setup.places).map(providerPackage))),
    ...probes.map(server),
    ...defaultModel(setup, probes),
    ...programs(setup),
    await sandbox(setup),
  ];
}

function files({ config, places, keyring }: Setup): Finding[] {
  const found = existsSync(config.file);
  const info = (text: string): Finding => ({ section: "Files", status: "info", text });
  return [
    { section: "Files", status: found ? "ok" : "info", text: `config: ${config.file}${found ? "" : " (none)"}` },
    ...(config.projectFile?.trusted ? [info(`project config: ${config.projectFile.path}`)] : []),
    info(`keys: ${keyring.where}`),
    info(`data: ${places.data}`),
    info(`cache: ${places.cache}`),
  ];
}

function keys(setup: Setup): Finding[] {
  const found = [...listKeys(setup), ...listTokens(setup)].flatMap(({ name, source, masked }): Finding[] =>
    source ? [{ section: "Keys", status: "ok", text: `${name}: ${masked} in ${source}` }] : [],
  );
  const unset = [...setup.config.unusable.values()].map((text): Finding => ({ section: "Keys", status: "warn", text }));
  return found.length + unset.length > 0
    ? [...found, ...unset]
    : [{ section: "Keys", status: "info", text: "none (pi2 --set-key NAME stores one)" }];
}

async function providerPackage(installed: InstalledProvider): Promise<Finding> {
  const { name, packageVersion: version, profiles } = installed;
  const section = "Provider packages";
  try {
    await importProvider(installed);
    return { section, status: "ok", text: `${name} ${version}: ${Object.keys(profiles).join(", ")}` };
  } catch (error) {
    return { section, status: "warn", text: messageOf(error), fix: `install it again, or run: pi2 uninstall ${name}` };
  }
}

function server({ name, baseUrl, models, problem }: ServerProbe): Finding {
  const finding = (status: Finding["status"], text: string, fix?: string): Finding => ({
    section: "Local servers",
    status,
    text: `${name} at ${baseUrl}: ${text}`,
    fix,
  });
  if (!models) return problem ? finding("warn", problem) : finding("info", "not running");
  const [first] = models;
  if (!first) return finding("warn", "no chat model", "load or pull one");
  if (!first.contextWindow) return finding("ok", `${first.id}, not loaded, so its window is unknown`);
  const text = `${first.id}, ${first.contextWindow} tokens`;
  return first.contextWindow < WORKABLE_WINDOW
    ? finding("warn", `${text}, too few for real work`, LOCAL_SERVERS[name]?.enlarge)
    : finding("ok", text);
}

function defaultModel(setup: Setup, probes: ServerProbe[]): Finding[] {
  try {
    const router = new Router({}, setup, createHost(setup));
    const { provider, model } = router.first.model.info;
    const down = probes.some(({ name, models }) => name === provider && !models?.length);
    const other =
      probes.find(({ models }) => models?.length)?.name ??
      listKeys(setup).find(({ source }) => source)?.name ??
      "local";
    const fix = `run "${LOCAL_SERVERS[provider]?.start}", or put "provider: ${other}" in ${setup.config.file}`;
    return [
      down
        ? { section: "Model", status: "bad", text: `the default, ${provider}, has no model to offer`, fix }
        : { section: "Model", status: "ok", text: `the default is ${provider}${model && `, with ${model}`}` },
      ...router.fallbackWarnings().map((text): Finding => ({ section: "Model", status: "warn", text })),
    ];
  } catch (error) {
    return [{ section: "Model", status: "bad", text: messageOf(error) }];
  }
}

function programs({ env }: Setup): Finding[] {
  return Object.entries(PROGRAMS).map(([name, use]) => {
    const path = (env.PATH ?? "")
      .split(delimiter)
      .map((folder) => join(folder, name))
      .find(existsSync);
    return {
      section: "Programs",
      status: path ? "ok" : "warn",
      text: `${name}: ${path ?? "not found"}`,
      fix: path ? undefined : `install it for ${use}`,
    };
  });
}

/** Really starts it, since a program that is installed may still be kept from working. */
async function sandbox({ env, places: { home } }: Setup): Promise<Finding> {
  const folder = mkdtempSync(join(tmpdir(), "pi2-doctor-"));
  const cwd = mkdtempSync(join(folder, "project-"));
  const toolbox = createTools({ cwd, home, env, cacheDir: join(folder, "cache"), sandbox: { enabled: () => true } });
  const problem = await toolbox.probeSandbox().finally(() => toolbox.dispose());
  rmSync(folder, { recursive: true, force: true });
  if (!problem) return { section: "Programs", status: "ok", text: "sandbox: it starts" };
  const [cause, ...fix] = problem.split(/(?<=\.) (?=Run: |Install |Start |In PowerShell)/);
  return { section: "Programs", status: "warn", text: `sandbox: ${cause}`, fix: fix.join(" ") || undefined };
}
