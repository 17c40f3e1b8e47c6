// A pod on loopback, for the tests, the live check and the benchmark: a real sshd, with stand-ins for the GPU's programs.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";

export const SSHD = "/usr/sbin/sshd";

/** All that the pod has. There is no curl and no Python, as in a bare container. */
const PROGRAMS =
  "sh cat chmod cut dirname du flock grep gzip ln mkdir mv printf readlink rm sed setsid sleep tail tr uname wc";
export const H100 = (index: number, used = 4) => `${index}, 81559, ${used}, 580.95.05, NVIDIA H100 80GB HBM3\n`;

export interface Start {
  args: string[];
  env: Record<string, string>;
  pid: number;
  worker?: number;
}

const which = (name: string) =>
  execFileSync(
    "sh",
    ["-c", 'for dir in /usr/bin /bin; do [ -x "$dir/$0" ] && echo "$dir/$0" && exit; done; command -v "$0"', name],
    {
      encoding: "utf8",
    },
  ).trim();

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

/** `testFolder`: where this file is, for a bundle. The host `gpu` is behind a relay that can be cut, and `direct` is not. */
export async function startPod({ testFolder = import.meta.dirname, sshdConfig = "" } = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pi2-pod-")));
  const at = (...names: string[]) => join(folder, ...names);
  const write = (name: string, text: string) => writeFileSync(at(name), text);
  const read = (name: string) => (existsSync(at(name)) ? readFileSync(at(name), "utf8") : "");
  const lines = (name: string) => read(name).split("\n").filter(Boolean);
  const program = (name: string, body: string) => writeFileSync(at(name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const home = at("the pod's home");
  for (const path of [home, at("bin"), at("client")]) mkdirSync(path);
  for (const name of PROGRAMS.split(" ")) symlinkSync(which(name), at("bin", name));

  program("bin/gcc", "");
  program("bin/nvidia-smi", `cat ${at("gpus")}`);
  program("bin/df", `echo Filesystem; echo "/dev/sda1 1 1 $(cat ${at("free-kb")}) 1% /"`);
  program(
    "vllm",
    `[ "$1" = --version ] || [ "$2" = --help ] && exit
[ "$1" = download-kernels ] && exec uv pip install --python "\${0%/*}/python" flashinfer-cubin
exec ${process.execPath} ${join(testFolder, "stand-in-vllm.mjs")} ${folder} "$@"`,
  );
  program(
    "bin/uv",
    `[ "$1" = --version ] && echo "uv 0.14.0 (stand-in)" && exit
printf '%s\\n' "$*" >>${at("uv.log")}
for last; do :; done
[ "$1" = venv ] && mkdir -p "$last/bin" && exec ln -s ${which("python3")} "$last/bin/python"
echo "Downloading torch (858.1MiB)" >&2
[ -e ${at("uv-fault")} ] && . ${at("uv-fault")}
ln -sf ${at("vllm")} "$(dirname "$4")/vllm"`,
  );
  // As a rented machine's login does, it talks on both streams, and does not end its line.
  program(
    "login",
    `printf '%s\\n' "$SSH_ORIGINAL_COMMAND" >>${at("commands.log")}
export HOME="${home}" PATH=${at("bin")}; cd
[ -e ${at("quiet")} ] || { echo "Welcome to GPUs-R-Us" >&2; printf '@gpu 9, 1, 1, 1, Have fun!'; }
exec "$(cat ${at("shell")})" \${SSH_ORIGINAL_COMMAND:+-c "$SSH_ORIGINAL_COMMAND"}`,
  );
  const defaults = { gpus: H100(0) + H100(1), "free-kb": "2000000000", shell: "/bin/sh", "control.json": "{}" };
  const reset = () => {
    for (const [name, text] of Object.entries(defaults)) write(name, text);
  };
  reset();

  for (const key of ["host-key", "user-key"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", at(key)]);
  const port = await freePort();
  write(
    "sshd_config",
    `${sshdConfig}\nListenAddress 127.0.0.1:${port}\nHostKey ${at("host-key")}\nAuthorizedKeysFile ${at("user-key.pub")}
PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nPermitUserRC no
SetEnv HOME=${folder}\nForceCommand ${at("login")}\nKexAlgorithms curve25519-sha256\n`,
  );
  const sshd = spawn(SSHD, ["-D", "-e", "-f", at("sshd_config")], { stdio: ["ignore", "ignore", "pipe"] });
  let sshdLog = "";
  await new Promise((resolve, reject) => {
    sshd.stderr.on("data", (chunk) => {
      sshdLog += chunk;
      if (sshdLog.includes("Server listening")) resolve(undefined);
    });
    sshd.on("close", () => reject(new Error(`sshd did not start: ${sshdLog}`)));
  });

  const sockets = new Set<Socket>();
  let isCut = false;
  const relay = createServer({ noDelay: true }, (client) => {
    if (isCut) return void client.destroy();
    const server = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ] as const) {
      sockets.add(from);
      from.on("error", () => {}).on("close", () => sockets.delete(from) && to.destroy());
      from.pipe(to);
    }
  });
  const relayPort = await listen(relay);
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };

  // ssh does not look for its config under $HOME, so it is told. Every name leads to loopback.
  write("known_hosts", `pod ${read("host-key.pub")}`);
  write(
    "ssh_config",
    `Host gpu\nPort ${relayPort}\nHost *\nHostName 127.0.0.1\nPort ${port}\nUser ${userInfo().username}\nHostKeyAlias pod
IdentityFile ${at("user-key")}\nIdentitiesOnly yes\nIdentityAgent none\nUpdateHostKeys no
UserKnownHostsFile ${at("known_hosts")}\nGlobalKnownHostsFile /dev/null\n`,
  );
  program("client/ssh", `printf '%s\\n' "$*" >>${at("ssh.log")}\nexec ${which("ssh")} -F ${at("ssh_config")} "$@"`);

  const starts = () => lines("starts.jsonl").map((line) => JSON.parse(line) as Start);
  return {
    home,
    at,
    read,
    write,
    lines,
    program,
    reset,
    starts,
    port,
    relayPort,
    /** For the client. */
    PATH: `${at("client")}:${process.env.PATH}`,
    control(settings: object) {
      write("next.json", JSON.stringify(settings));
      renameSync(at("next.json"), at("control.json"));
    },
    logins: () => sshdLog.match(/Accepted publickey/g)?.length ?? 0,
    connections: () => sockets.size / 2,
    cut,
    restore() {
      isCut = false;
    },
    close() {
      cut();
      relay.close();
      // Its sessions, and the servers that they started, would outlive it.
      const sessions =
        execFileSync("sh", ["-c", `cat /proc/${sshd.pid}/task/*/children`], { encoding: "utf8" }).match(/\d+/g) ?? [];
      const servers = starts().flatMap(({ pid }) => (commandLine(pid).includes(folder) ? pid : []));
      for (const pid of [...sessions.map(Number), ...servers]) if (commandLine(pid)) process.kill(pid);
      sshd.kill();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** Empty once the process has ended. */
export function commandLine(pid: number | undefined): string {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}
