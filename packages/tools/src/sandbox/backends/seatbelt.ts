// The sandbox of macOS. It can refuse a path but not replace it, and it has no loopback of its own.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { messageOf } from "@pi2/agent-core/internal";
import { foldersAbove, realPath } from "../../paths.ts";
import type { Backend, PathRule, SandboxRules } from "../backend.ts";

/** A longer string makes the whole profile invalid. */
const MAX_STRING_BYTES = 1024;

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read user-preference-read ipc-posix-shm ipc-posix-sem pseudo-tty)
(allow signal (target same-sandbox))
(allow file-read*)
(allow file-write* file-ioctl (regex #"^/dev/(null|zero|u?random|dtracehelper|ptmx|ttys?[0-9]*|fd/[0-9]+)$"))`;

/** What it takes to look up users, log, and watch files. The keychain and the launcher of apps are not among them. */
const SERVICES = [
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.system.notification_center",
  "com.apple.system.logger",
  "com.apple.logd",
  "com.apple.bsd.dirhelper",
  "com.apple.FSEvents",
  // Go checks certificates through it.
  "com.apple.trustd.agent",
];
const NETWORK_SERVICES = ["com.apple.SystemConfiguration.configd", "com.apple.SystemConfiguration.DNSConfiguration"];

/** Tries a write that is allowed, one that is not, and a connection. Only the first may work. */
const SELF_TEST = `const [inside, outside, port] = process.argv.slice(1);
require("fs").writeFileSync(inside, "");
try { require("fs").writeFileSync(outside, ""); } catch {}
require("net").connect(port, "127.0.0.1").on("connect", () => process.exit(console.log("connected"))).on("error", () => console.log("refused"));`;

export function seatbelt(program = "/usr/bin/sandbox-exec"): Backend {
  function command(rules: SandboxRules, argv: string[]): string[] {
    const file = join(rules.folder, "profile.sb");
    writeFileSync(file, profileOf(rules));
    return [program, "-f", file, ...argv];
  }

  async function selfTest(folder: string, port: number): Promise<string | undefined> {
    const [inside, outside] = [join(folder, "writable/file"), join(folder, "file")];
    mkdirSync(dirname(inside));
    const paths: PathRule[] = [{ path: dirname(inside), access: "write" }];
    const test = [process.execPath, "-e", SELF_TEST, inside, outside, `${port}`];
    const [, ...args] = command({ paths, isolated: true, network: {}, folder }, test);
    const { stdout } = await promisify(execFile)(program, args, { env: {}, timeout: 10_000 });
    if (existsSync(outside)) return "it let a program write outside";
    if (stdout.trim() !== "refused") return "it let a program connect";
    return existsSync(inside) ? undefined : "it ran no program";
  }

  return {
    substitutes: false,
    ownLoopback: false,
    canLayer: () => false,
    command,
    async problem() {
      const folder = realPath(mkdtempSync(join(tmpdir(), "pi2-self-test-")));
      const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
      const failure = await once(server, "listening")
        .then(() => selfTest(folder, (server.address() as AddressInfo).port))
        .catch((error: { stderr?: string }) => error.stderr?.trim().split("\n")[0] || messageOf(error));
      server.close();
      rmSync(folder, { recursive: true, force: true });
      return failure && `The macOS sandbox failed its self-test, and is not used: ${failure}.`;
    },
  };
}

/** In a profile the last rule that matches counts. */
export function profileOf({ paths, isolated, network }: SandboxRules): string {
  const rules = [...new Map(paths.map((rule) => [rule.path, rule])).values()];
  const outerFirst = rules.sort((a, b) => a.path.length - b.path.length);
  const services = [...SERVICES, ...(network === "all" ? NETWORK_SERVICES : [])];
  const lines = [
    BASE,
    isolated ? "(allow process-info* (target same-sandbox))" : "(allow process-info*)",
    `(allow mach-lookup ${services.map((name) => `(global-name "${name}")`).join(" ")})`,
    ...outerFirst.flatMap(pathLines),
    // A program that resolves its working folder looks at each folder above it.
    "(allow file-read-metadata)",
    // These rules hold by name, so a folder that leads to a guarded path must keep its name.
    ...[...new Set(rules.filter(({ access }) => access !== "write").flatMap(({ path }) => foldersAbove(path)))].map(
      (folder) => `(deny file-write-unlink (literal ${quoted(folder)}))`,
    ),
    ...(network === "all"
      ? ["(allow system-socket network-bind network-inbound)", '(allow network-outbound (remote ip "*:*"))']
      : []),
    ...(network === "all" ? ['(allow network-outbound (literal "/private/var/run/mDNSResponder"))'] : []),
    ...(network !== "all" && network.port ? [`(allow network-outbound (remote ip "localhost:${network.port}"))`] : []),
    ...(network !== "all" ? ['(allow network-bind network-inbound (local ip "localhost:*"))'] : []),
  ];
  return `${lines.join("\n")}\n`;
}

function pathLines({ path, access }: PathRule): string[] {
  const place = `(subpath ${quoted(path)})`;
  if (access === "write") return [`(allow file-read* file-write* ${place})`];
  return [`(${access === "read" ? "allow" : "deny"} file-read* ${place})`, `(deny file-write* ${place})`];
}

function quoted(path: string): string {
  if (Buffer.byteLength(path) > MAX_STRING_BYTES) throw new Error(`A path is too long for the macOS sandbox: ${path}`);
  return `"${path.replace(/["\\]/g, "\\$&")}"`;
}
