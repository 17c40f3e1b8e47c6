// A real cluster on loopback, for the tests and the benchmark: Temporal's server, workers and a bare repository.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

type Texts = Record<string, string>;
type Launched = ReturnType<typeof launch>;

/** Waits as long as it takes; the test's own limit ends it. */
export async function until(holds: () => unknown) {
  while (!(await holds())) await sleep(50, undefined, { ref: false });
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Keeps its machines in `folder`, and ends every process that it started on `close`. */
export class Rig {
  readonly folder: string;
  address = "";
  server?: Launched;
  readonly #root: string;
  readonly #processes: Launched[] = [];
  readonly #host;
  readonly #prepareHome;
  #machines = 0;

  /** `root` is pi2's own repository. */
  constructor(root: string, folder: string, prepareHome?: (home: string) => void) {
    this.#prepareHome = prepareHome;
    this.#root = root;
    this.folder = folder;
    const installed = join(root, "node_modules/.cache/temporal/bin");
    this.#host = this.machine({}, { PATH: process.env.PATH + delimiter + installed });
  }

  /** A home of its own, and an empty folder to work in. */
  machine(files: Texts = {}, variables: Texts = {}) {
    const home = join(this.folder, `machine-${++this.#machines}`);
    const cwd = join(home, "work");
    mkdirSync(cwd, { recursive: true });
    this.#prepareHome?.(home);
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), content);
    }
    const env = { HOME: home, PATH: process.env.PATH, ...variables };
    const run = async (program: string, ...args: string[]) =>
      (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1e8 })).stdout.trim();
    const start = (program: string, ...args: string[]) => {
      const launched = launch(program, args, { cwd, env });
      this.#processes.push(launched);
      return launched;
    };
    return {
      ...{ home, cwd, run, start },
      sh: (line: string) => run("sh", "-ec", line),
      pi2: (...args: string[]) => start(process.execPath, join(this.#root, "apps/cli/dist/main.js"), ...args),
      worker: (...args: string[]) =>
        start(process.execPath, join(this.#root, "apps/goal-cluster/dist/main.js"), ...args),
    };
  }

  /** On the same port and database file each time. */
  async startServer(...settings: string[]) {
    this.address ||= `127.0.0.1:${await freePort()}`;
    this.server = this.#host.start(
      "temporal",
      ...["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", this.address.replace(/.*:/, "")],
      ...["--db-filename", "temporal.db", "--dynamic-config-value", "frontend.enableServerVersionCheck=false"],
      ...settings.flatMap((setting) => ["--dynamic-config-value", setting]),
    );
    await this.server.prints("Server:");
  }

  temporal(...args: string[]) {
    return this.#host.run("temporal", ...args, "--address", this.address);
  }

  async startWorker(args: string[], machine = this.machine()) {
    const worker = machine.worker("--cluster", this.address, ...args);
    await worker.prints("Taking jobs");
    return { ...machine, child: worker.child, ended: worker };
  }

  /** A machine whose folder is a repository of `files`, with PLAN.md left uncommitted and a bare `origin`. */
  async project(files: Texts, variables?: Texts) {
    const inWork = Object.entries(files).map(([name, content]) => [`work/${name}`, content]);
    const machine = this.machine(Object.fromEntries(inWork), variables);
    const remote = `${machine.home}-remote.git`;
    await machine.sh(`
      git init -q -b main; git config user.name Owner; git config user.email owner@example.com
      git add -A; git rm -q --cached --ignore-unmatch PLAN.md; git commit -q --allow-empty -m Start
      git clone -q --bare . '${remote}'; git remote add origin '${remote}'`);
    return { ...machine, remote, onRemote: (...args: string[]) => machine.run("git", "-C", remote, ...args) };
  }

  async close() {
    for (const { child } of this.#processes) child.kill("SIGKILL");
    await Promise.allSettled(this.#processes);
  }
}

function launch(program: string, args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      seen[name] += text;
    });
  }
  let isOver = false;
  const ended = once(child, "close").then(([code]) => {
    isOver = true;
    return { code, ...seen };
  });
  const has = (text: string) => (seen.stdout + seen.stderr).includes(text);
  async function prints(text: string) {
    await until(() => has(text) || isOver);
    if (!has(text)) throw new Error(`It ended without "${text}":\n${seen.stdout}${seen.stderr}`);
  }
  return Object.assign(ended, { child, seen, prints });
}
