// Programs whose arguments say which files they change.
import { has, parseOptions } from "../options.ts";
import { type Arg, literal } from "../words.ts";
import { always, type Classifier } from "./finding.ts";

const writesAll =
  (valued = "", skipped = 0): Classifier =>
  (args) => ({ category: "run", reads: [], writes: parseOptions(args, valued).operands.slice(skipped) });

function sourcesAndTarget(args: Arg[]) {
  const { operands, values } = parseOptions(args, "-t --target-directory -S -m -o -g");
  const named = values("-t --target-directory");
  const writes = named.length > 0 ? named : operands.length > 1 ? operands.splice(-1) : [literal(".")];
  return { sources: operands, writes };
}

const copy: Classifier = (args) => {
  const { sources, writes } = sourcesAndTarget(args);
  return { category: "run", reads: sources, writes };
};

const move: Classifier = (args) => {
  const { sources, writes } = sourcesAndTarget(args);
  return { category: "run", reads: [], removes: sources, writes };
};

const remove: Classifier = (args) => ({
  category: has(args, "-r -R --recursive") ? "destructive" : "run",
  reads: [],
  removes: parseOptions(args).operands,
});

const dd: Classifier = (args) => ({
  category: "run",
  writes: args.flatMap(({ value }) => (value?.startsWith("of=") ? literal(value.slice(3)) : [])),
});

const tar: Classifier = (args) => {
  // Its first word is a run of options even without the dash.
  const words = args.map((arg, at) => (at === 0 && /^\w/.test(arg.value ?? "") ? literal(`-${arg.value}`) : arg));
  const { values } = parseOptions(words, "-f --file -C --directory");
  if (has(words, "-x --extract")) return { category: "run", writes: values("-C --directory") };
  return { category: "run", writes: has(words, "-c --create") ? values("-f --file") : [] };
};

const PICKS_PROCESSES = /\b(pgrep|pidof|ps|lsof|fuser)\b/;

const kill: Classifier = (args, { line }) => {
  const targets = args.slice(/^-/.test(args[0]?.value ?? "") && args.length > 1 ? 1 : 0);
  const byName = ({ value, text }: Arg) => value === undefined && text !== "$!" && PICKS_PROCESSES.test(line);
  const everything = ({ value, text }: Arg) => value === "-1" || text.includes("PPID");
  return { category: targets.some((target) => byName(target) || everything(target)) ? "kill" : "run", reads: [] };
};

export const WRITERS: Record<string, Classifier> = {
  "mkdir rmdir mkfifo unlink": writesAll("-m --mode"),
  touch: writesAll("-d -r -t"),
  truncate: writesAll("-s --size -r"),
  chmod: (args) => ({
    category: "run",
    reads: [],
    writes: parseOptions(args).operands.slice(has(args, "-r -w -x") ? 0 : 1),
  }),
  "chown chgrp": writesAll("", 1),
  tee: writesAll(),
  "cp ln install": copy,
  mv: move,
  rm: remove,
  dd,
  tar,
  unzip: (args) => ({ category: "run", writes: parseOptions(args, "-d").values("-d") }),
  "shred wipefs mkfs mkswap fdisk sfdisk parted dropdb": always("destructive"),
  kill,
  "pkill killall killall5 skill": always("kill"),
  fuser: (args) => ({ category: has(args, "-k --kill") ? "kill" : "run" }),
  [`shutdown reboot halt poweroff systemctl service launchctl mount umount crontab at iptables nft sysctl useradd userdel
    usermod passwd su chroot nsenter apt apt-get dpkg dnf yum pacman apk snap brew`]: always("system"),
};
