import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export const PI2 = join(import.meta.dirname, "../../apps/cli/dist/main.js");

const RUN_TIMEOUT_MS = 300_000;

/** A scratch project, with homes of its own, in which the built pi2 runs against one target. */
export class Workspace {
  #folder;
  #target;
  #signal;

  constructor(folder, target, signal) {
    this.#folder = folder;
    this.#target = target;
    this.#signal = signal;
    for (const name of ["project", "config"]) mkdirSync(join(folder, name), { recursive: true });
  }

  write(name, content) {
    writeFileSync(join(this.#folder, "project", name), content);
  }

  /** Runs pi2 to its end. It gets SIGINT at the first event for which `interruptAt` is true. */
  async run(args, { input = "", extraBody, interruptAt } = {}) {
    const { flags, provider, maxTokens, temperature } = this.#target;
    // JSON is YAML too.
    const config = { maxTokens, temperature, providers: { [provider.name]: { ...provider.config, extraBody } } };
    writeFileSync(join(this.#folder, "config", "config.yaml"), JSON.stringify(config));

    const all = ["--json", "--mode", "read-only", "--provider", provider.name, ...flags, ...args];
    const child = spawn(process.execPath, [PI2, ...all], {
      cwd: join(this.#folder, "project"),
      env: this.#environment(),
      signal: this.#signal,
      timeout: RUN_TIMEOUT_MS,
      killSignal: "SIGKILL",
    });
    // If pi2 leaves before it has read its input, its exit code says why.
    child.stdin.on("error", () => {}).end(input);
    const [events, stderr, [code, signal]] = await Promise.all([
      this.#read(child, all, interruptAt),
      text(child.stderr),
      once(child, "close"),
    ]);
    const ofType = (type) => events.filter((event) => event.type === type);
    return { exit: code ?? signal, stderr, events, ofType, end: ofType("turn_complete").at(-1) };
  }

  async #read(child, args, interruptAt) {
    const log = (line) => appendFileSync(join(this.#folder, "events.log"), `${line}\n`);
    log(`$ pi2 ${args.join(" ")}`);
    const events = [];
    for await (const line of createInterface({ input: child.stdout })) {
      log(line);
      events.push(JSON.parse(line));
      if (!child.killed && interruptAt?.(events.at(-1))) child.kill("SIGINT");
    }
    return events;
  }

  /** None of the user's own pi2 settings reaches the run. */
  #environment() {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("PI_"));
    const { env, apiKey, homes = this.#folder } = this.#target;
    return {
      ...Object.fromEntries(inherited),
      ...env,
      PI_API_KEY: apiKey,
      PI_CONFIG_HOME: join(this.#folder, "config"),
      PI_DATA_HOME: join(homes, "data"),
      PI_CACHE_HOME: join(homes, "cache"),
    };
  }
}
