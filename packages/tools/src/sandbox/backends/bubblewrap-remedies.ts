// bubblewrap only names the system call that failed. The cause is in how the machine is set up.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { abbreviate } from "../../text/clip.ts";
import { stripEscapes } from "../../text/escape-filter.ts";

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
