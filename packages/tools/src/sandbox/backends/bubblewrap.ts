import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../../context.ts";
import { isWithin } from "../../paths.ts";
import { abbreviate } from "../../text/clip.ts";
import { stripEscapes } from "../../text/escape-filter.ts";
import type { Backend, PathRule, SandboxRules } from "../backend.ts";

const ALWAYS = ["--cap-drop", "ALL", "--new-session", "--chdir", "/"];
const ISOLATION = ["--unshare-all", "--die-with-parent"];
const ROOT = ["--ro-bind", "/", "/", "--dev", "/dev"];
const OWN_SERVICES = ["--proc", "/proc", "--tmpfs", "/run"];
/** In a container root often works on another user's files. Neither of these gets past a mount. */
const ROOTS_FILE_ACCESS = ["--cap-add", "CAP_DAC_OVERRIDE", "--cap-add", "CAP_FOWNER"];
/** bubblewrap takes 9,000, which leaves some for the rest. A file takes three, and a hidden folder four. */
const MAX_ARGUMENTS = 8800;

export function bubblewrap(env: ToolboxContext["env"]): Backend {
  const found = env.PATH?.split(delimiter).map((folder) => join(folder, "bwrap"));
  const program = found?.find(existsSync);
  const probe = (...more: string[]) => [
    ...ALWAYS,
    ...ISOLATION,
    ...ROOT,
    ...OWN_SERVICES,
    ...more,
    "/bin/sh",
    "-c",
    ":",
  ];
  const options = { env, encoding: "utf8", timeout: 10_000 } as const;

  return {
    substitutes: true,
    ownLoopback: true,

    async problem() {
      if (process.platform !== "linux") return "The sandbox needs Linux or macOS.";
      if (!program) return "bubblewrap is not installed. Install the package bubblewrap.";
      // This option came with 0.5, the first version that can mask a socket.
      const args = probe("--perms", "0755", "--dir", "/run/probe");
      // Every session asks, so this must not hold up the others in its process.
      return new Promise((resolve) =>
        execFile(program, args, options, (error, _, stderr) =>
          resolve(error ? whyItFails(stderr || error.message) : undefined),
        ),
      );
    },

    // That takes bubblewrap 0.11, Linux 5.11, and a file system that is not itself an overlay.
    canLayer(folder) {
      const [lower = "", upper = "", work = ""] = [1, 2, 3].map(() => mkdtempSync(join(folder, "probe-")));
      return (
        spawnSync(program ?? "bwrap", probe("--overlay-src", lower, "--overlay", upper, work, lower), options)
          .status === 0
      );
    },

    command(rules, argv) {
      // With root's access a blocked path reads as empty, and git would commit that.
      const keepsRootsAccess = process.getuid?.() === 0 && !rules.paths.some(({ isTracked }) => isTracked);
      const confinement = rules.isolated
        ? [...ISOLATION, ...(rules.network === "all" ? ["--share-net"] : []), ...ROOT, ...OWN_SERVICES]
        : [...(keepsRootsAccess ? ROOTS_FILE_ACCESS : []), ...ROOT];
      return [program ?? "bwrap", ...ALWAYS, ...confinement, ...mounts(rules), "--", ...argv];
    },
  };
}

function mounts({ paths, folder }: SandboxRules): string[] {
  const standIns = { file: join(folder, "blocked-file"), folder: join(folder, "blocked-folder") };
  writeFileSync(standIns.file, "", { mode: 0 });
  mkdirSync(standIns.folder, { mode: 0 });

  const byPath = new Map(paths.map((rule) => [rule.path, rule]));
  const tooMany = () =>
    new Error(
      `It would have to mask ${byPath.size} secret or denied files and folders, which is more than bubblewrap takes. ` +
        "Deny the folders that hold them, as in read(certs/**); to guard a goal's tests, use --protect.",
    );
  if (byPath.size * 3 > MAX_ARGUMENTS) throw tooMany();

  const sealing: string[] = [];
  function mount({ path, access, source, layers = [] }: PathRule): string[] {
    const upper = layers.at(-1);
    const lower = [path, ...layers.slice(0, -1)].flatMap((one) => ["--overlay-src", one]);
    if (upper) return [...lower, "--overlay", upper, mkdtempSync(join(folder, "overlay-")), path];
    if (access === "write" || access === "read")
      return [access === "write" ? "--bind" : "--ro-bind", source ?? path, path];
    const stats = orNothing(() => statSync(path));
    if (!stats) return [];
    // Reads through a read-only mount would not show in the stand-in's access time.
    if (!stats.isDirectory()) return source ? ["--bind", source, path] : ["--ro-bind", standIns.file, path];
    if (access === "blocked") return ["--ro-bind", standIns.folder, path];
    sealing.push("--remount-ro", path);
    return ["--tmpfs", path];
  }

  // Outer folders first, so that a workspace shows through a hidden folder that holds it.
  const sorted = [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
  const blocked = sorted.filter(({ access }) => access === "blocked");
  const reachable = sorted.filter(
    (rule) => !blocked.some((outer) => outer !== rule && isWithin(outer.path, rule.path)),
  );
  const all = [...reachable.flatMap(mount), ...sealing];
  if (all.length > MAX_ARGUMENTS) throw tooMany();
  return all;
}

// bubblewrap only names the system call that failed. The cause is in how the machine is set up.

const MAX_COMPLAINT_CHARS = 300;

const APPARMOR =
  "AppArmor keeps it from using namespaces, as on Ubuntu 24.04. Run: sudo apt install apparmor-profiles && " +
  "sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && " +
  "sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict";
const DOCKER =
  "A container's default profile keeps it from making namespaces. Start the container with: docker run " +
  "--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined " +
  "--user NON_ROOT_USER. If the container is confinement enough, pass --sandbox off.";
const WSL1 = "WSL1 has no namespaces. In PowerShell, run: wsl --set-version DISTRIBUTION 2";
const sysctl = (setting: string) => `User namespaces are turned off. Run: sudo sysctl -w ${setting}`;

/** `root` is where the machine's files are. */
export function whyItFails(complaint: string, root = "/"): string {
  const setting = (name: string) => orNothing(() => readFileSync(join(root, "proc/sys", name), "utf8").trim());
  const inContainer = [".dockerenv", "run/.containerenv"].some((name) => existsSync(join(root, name)));
  // In the order of how sure each sign is.
  const causes: [unknown, string][] = [
    [setting("kernel/osrelease")?.endsWith("-Microsoft"), WSL1],
    [/Unknown option/.test(complaint), "This bubblewrap is too old. Install version 0.5 or later."],
    [/RTM_NEW(ADDR|LINK)/.test(complaint), APPARMOR],
    [inContainer, DOCKER],
    [setting("kernel/apparmor_restrict_unprivileged_userns") === "1", APPARMOR],
    [setting("kernel/unprivileged_userns_clone") === "0", sysctl("kernel.unprivileged_userns_clone=1")],
    [setting("user/max_user_namespaces") === "0", sysctl("user.max_user_namespaces=10000")],
    [/uid map: Permission denied/.test(complaint), APPARMOR],
    [/No permissions|Operation not permitted/.test(complaint), `If pi2 runs in a container: ${DOCKER}`],
  ];
  const said = abbreviate(stripEscapes(complaint).trim().replace(/\s+/g, " "), MAX_COMPLAINT_CHARS);
  return `bubblewrap would not start (${said}). ${causes.find(([applies]) => applies)?.[1] ?? ""}`.trimEnd();
}
