import { has, names, parseOptions } from "../options.ts";
import type { Arg } from "../words.ts";
import { always, type Classifier, type Finding } from "./finding.ts";

export const isLoopback = (host: string) => /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?)$/.test(host);

/** The host in a URL, in `user@host:path`, or in `host/path`. Empty if it cannot be told. */
function hostOf({ guesses: [word = "", ...others] }: Arg): string {
  const host = /^(?:[a-z+]+:\/\/)?(?:[\w.:%-]*@)?(\[[\d:a-f]+\]|[\w.-]+)(?::[^@/]*)?(?:[/?#]|$)/i.exec(word)?.[1];
  return others.length === 0 && host ? host.toLowerCase().replace(/\.$/, "") : "";
}

export const remote = (args: Arg[]): Finding => ({
  category: "network",
  hosts: parseOptions(args).operands.map(hostOf).filter(Boolean),
});

/** A program that fetches its operands. With one of `detours`, it may connect to some other host. */
const fetcher =
  (outputs: string, valued: string, detours: string): Classifier =>
  (args) => {
    const { operands, values } = parseOptions(args, `${outputs} ${valued}`);
    const hosts = operands.map(hostOf);
    const onlyHosts = hosts.length > 0 && !hosts.includes("") && !has(args, detours);
    const writes = values(outputs).filter(({ value }) => value !== "-");
    return { category: onlyHosts && hosts.every(isLoopback) ? "run" : "network", hosts, onlyHosts, writes };
  };

/** Subcommands that fetch dependencies, that reach out for another reason, and that only report. */
const packages =
  (installs: string, reaches = "", reports = ""): Classifier =>
  (args) => {
    const { operands } = parseOptions(args, "-C --prefix --dir --cwd --filter -F --workspace");
    const [first = "(none)", second] = operands.map(({ value }) => value);
    const among = (list: string) => names(list).some((name) => name === first || name === `${first}:${second}`);
    if (among(reaches)) return { category: "network" };
    if (among(reports)) return { category: args.every(({ value = "-" }) => !value.startsWith("-")) ? "read" : "run" };
    if (!among(installs) || has(args, "--offline --no-index")) return { category: "run" };
    return { category: has(args, "-g --global --user") ? "system" : "install" };
  };

const NODE_INSTALLS = "install i ci add update up upgrade dlx create";
const NODE_REACHES = "publish unpublish deprecate login adduser view info search audit outdated";
const pip = packages("install download", "index", "list show freeze");

export const NETWORK: Record<string, Classifier> = {
  curl: fetcher(
    "-o --output --output-dir -D --dump-header -c --cookie-jar",
    `-X --request -H --header -d --data --data-raw --data-binary --data-urlencode --json -F --form -u --user -A -e -b
     -w --write-out -m --max-time --connect-timeout --retry --retry-delay --noproxy -T --upload-file`,
    "-x --proxy --preproxy --socks4 --socks5 --socks5-hostname -K --config --resolve --connect-to --unix-socket --url",
  ),
  wget: fetcher("-O --output-document -P --directory-prefix -o", "-T -t --header", "-i --input-file -e --execute -H"),
  "nc ncat netcat telnet": (args) => {
    const { hosts = [] } = remote(parseOptions(args, "-w -q").operands.slice(0, 1));
    return { category: hosts.some(isLoopback) && !has(args, "-x -X -U --proxy") ? "run" : "network", hosts };
  },
  "ssh scp sftp ftp socat ping dig nslookup host whois traceroute nmap http https aria2c": remote,
  rsync: (args) => {
    if (args.some(({ text }) => text.includes(":"))) return remote(args);
    return { category: has(args, "--delete") ? "destructive" : "run", writes: parseOptions(args).operands.slice(-1) };
  },
  "gh glab aws gcloud az kubectl helm terraform twine vercel heroku flyctl": always("network"),
  "docker podman docker-compose": always("system"),
  npm: packages(NODE_INSTALLS, NODE_REACHES, "ls list root"),
  "pnpm bun": packages(NODE_INSTALLS, NODE_REACHES),
  yarn: packages(`${NODE_INSTALLS} (none)`, NODE_REACHES),
  "pip pip3": pip,
  "python python3": (args, around) =>
    args[0]?.value === "-m" && args[1]?.value === "pip" ? pip(args.slice(2), around) : { category: "run" },
  "uv poetry pipx pipenv conda": packages("add install sync lock update pip:install tool:install", "publish"),
  cargo: packages("add fetch install update", "publish login search yank"),
  go: packages("get mod:download mod:tidy"),
  "gem bundle composer": packages("install update add require", "push"),
};
