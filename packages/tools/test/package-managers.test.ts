import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { needs } from "#test-support";
import { loopbackServer, projectOf, USERS } from "./as-user.ts";
import { registry } from "./registry.ts";

const NPMRC = (url) =>
  `registry=${url}/npm/\n${url.slice(5)}/:_authToken=made-up-token\nignore-scripts=true\naudit=false\nupdate-notifier=false\n`;
const PIP = (url) => ({
  "~/.config/pip/pip.conf": `[global]\nindex-url = ${url}/pypi/\ndisable-pip-version-check = true\n`,
});

/** `cache` is where the tool keeps programs in the home folder. */
const MANAGERS = [
  {
    name: "npm",
    cache: ".npm",
    files: (url) => ({ "~/.npmrc": NPMRC(url), "package.json": "{}" }),
    command: "npm install -s madeup && node node_modules/madeup && test ! -e node_modules/madeup/ran",
    says: "from npm",
  },
  {
    name: "npx",
    cache: ".npm",
    files: (url) => ({ "~/.npmrc": NPMRC(url) }),
    command: "npx -y madeup",
    says: "from npm",
  },
  {
    name: "pnpm",
    cache: ".local/share/pnpm/store",
    files: (url) => ({ "~/.npmrc": NPMRC(url), "package.json": "{}" }),
    command: "pnpm add madeup && node node_modules/madeup",
    says: "from npm",
  },
  {
    name: "/usr/bin/python3",
    cache: ".cache/pip",
    files: PIP,
    command: "/usr/bin/python3 -m venv .venv && .venv/bin/pip install madeup && .venv/bin/python -m madeup",
    says: "from pypi",
  },
  {
    name: "uv",
    cache: ".cache/uv",
    files: (url) => ({
      "~/.config/uv/uv.toml": `index-url = "${url}/pypi/"\npython-downloads = "never"\n`,
      "pyproject.toml": '[project]\nname = "a"\nversion = "1"\n',
    }),
    command: "uv add madeup && uv run python -m madeup",
    says: "from pypi",
  },
  {
    name: "tox",
    cache: ".cache/virtualenv",
    files: (url) => ({
      ...PIP(url),
      "tox.ini": "[testenv]\nskip_install = true\ndeps = madeup\ncommands = python -m madeup\n",
    }),
    command: "tox -e py",
    says: "from pypi",
  },
  {
    name: "/usr/bin/cargo",
    cache: ".cargo",
    files: (url) => ({
      "~/.cargo/config.toml": `[source.crates-io]\nreplace-with = "own"\n[source.own]\nregistry = "sparse+${url}/cargo/"\n`,
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n[dependencies]\nmadeup = "1"\n',
      "src/main.rs": 'fn main() { println!("{}", madeup::A); }',
    }),
    // Before 1.68, a registry without git is behind a flag.
    command: "RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_SPARSE_REGISTRY=true cargo run -q",
    says: "from cargo",
  },
  {
    name: "go",
    cache: "go",
    files: (url) => ({
      "~/.config/go/env": `GOPROXY=${url}/go\nGOSUMDB=off\n`,
      "go.mod": "module a\n",
      "a.go": 'package main\nimport "made.test/up"\nfunc main() { println(up.A) }\n',
    }),
    command: "go get made.test/up@v1.0.0 && go run .",
    says: "from go",
  },
  {
    name: "mvn",
    cache: ".m2/repository",
    files: (url) => ({
      "~/.m2/settings.xml": `<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>${url}/maven</url></mirror></mirrors></settings>`,
      "pom.xml":
        "<project><modelVersion>4.0.0</modelVersion><parent><groupId>made</groupId><artifactId>up</artifactId><version>1</version></parent><artifactId>a</artifactId></project>",
    }),
    // Java takes the home folder from the user database.
    command: "mvn -B -s ~/.m2/settings.xml validate",
    says: "BUILD SUCCESS",
  },
  {
    name: "gradle",
    cache: ".gradle",
    files: (url) => ({
      "~/.gradle/init.gradle": `allprojects { repositories { maven { url "${url}/maven" } } }`,
      "build.gradle":
        'configurations { a }\ndependencies { a "made:up:1@pom" }\ntask show { doLast { println configurations.a.singleFile.name } }',
    }),
    command: "gradle -q --no-daemon show",
    says: "up-1.pom",
  },
  {
    name: "pre-commit",
    cache: ".cache/pre-commit",
    files: () => ({
      ".pre-commit-config.yaml":
        "repos:\n- repo: local\n  hooks:\n  - {id: a, name: a, entry: 'true', language: system}\n",
    }),
    command: "echo staged >a; git add a; echo unstaged >README; pre-commit run && cat README",
    says: /Stashing unstaged files.*Passed.*unstaged$/s,
  },
];

const [CARGO, GO] = ["/usr/bin/cargo", "go"].map((name) => MANAGERS.find((manager) => manager.name === name));
const BUILDS = [
  { ...CARGO, offline: `${CARGO.command} --offline` },
  // A library, since a program would have Go compile its runtime for each empty cache.
  {
    ...GO,
    files: (url) => ({ ...GO.files(url), "a.go": 'package a\nimport "made.test/up"\nvar B = up.A\n' }),
    command: "go get made.test/up@v1.0.0 && go build",
    offline: "GOPROXY=off go build -o a.a && cat $(GOPROXY=off go list -f {{.Dir}} made.test/up)/*.go",
  },
];

beforeEach((context) => needs(context, "bwrap", "git", "zip"));

/** A bubblewrap from before 0.11. */
const WITHOUT_LAYERS = `#!/bin/sh
case "$*" in *--overlay*) echo "bwrap: Unknown option --overlay-src" >&2; exit 1;; esac
PATH=\${PATH#*:} exec bwrap "$@"`;

/** Each user takes one way of keeping the caches private, and a lone user both. */
const SETTINGS = [
  { uid: USERS.at(-1), layers: true },
  { uid: USERS[0], layers: false },
];

/** Runs this short gain nothing from Java's optimising compiler or from frequent collections. */
const SHORT_RUNS = { JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", GOGC: "400" };

function projectWith({ uid, layers }, files) {
  const project = projectOf(uid, { ...files, "~/old/bwrap": WITHOUT_LAYERS }, SHORT_RUNS);
  project.sh("chmod +x ~/old/bwrap");
  if (!layers) project.env.PATH = `${project.home}/old:${project.env.PATH}`;
  return project;
}

describe.for(SETTINGS)("as user $uid, with layers: $layers", { timeout: 300_000 }, (setting) => {
  test.for(MANAGERS)("$name uses the user's registry, and leaves the user's cache alone", async (manager, context) => {
    needs(context, manager.name);
    const { url, logins } = await registry();
    const { open, sh } = projectWith(setting, { ...manager.files(url), [`~/${manager.cache}/kept`]: "" });
    const listing = () => sh("cd; find . -type f ! -path './app/*' ! -path './.cache/pi2/*' | sort");
    const before = listing();
    const { bash } = await open({ sandbox: { network: "packages" } });
    expect(await bash(manager.command)).toMatch(manager.says);
    expect([listing(), logins]).toEqual([before, []]);
  });

  test.for(BUILDS)(
    "$name builds with no network from what the user has downloaded, and what is private stays for the next session",
    async (manager, context) => {
      needs(context, manager.name);
      const { url } = await registry();
      const { offline } = manager;
      const warm = projectWith(setting, manager.files(url));
      await warm.run(manager.command);
      expect(await (await warm.open()).bash(offline)).toMatch(manager.says);

      const cold = projectWith(setting, manager.files(url));
      const first = await cold.open({ sandbox: { network: "packages" } });
      await first.bash(manager.command);
      await first.close();
      expect(await (await cold.open()).bash(offline)).toMatch(manager.says);
    },
  );

  test("commands cannot replace a package manager's settings or programs, not even for the next sandbox", async () => {
    const { open } = projectWith(setting, { "~/.cargo/bin/cargo": "real", "~/.gradle/kept": "" });
    const first = await open();
    await first.unseen(
      'echo forged | tee ~/.cargo/bin/cargo "$CARGO_HOME"/{bin/cargo,config.toml} "$GRADLE_USER_HOME/init.gradle"',
    );
    expect(
      await (await open()).unseen(
        'cat "$CARGO_HOME"/{bin/cargo,config.toml} "$GRADLE_USER_HOME/init.gradle" 2>&-; true',
      ),
    ).toBe("real");
  });
});

test.for(USERS)(
  "an approved install reaches only the registries, and outside is an answer of its own (user %s)",
  { timeout: 120_000 },
  async (uid) => {
    const [{ url, logins }, other] = [await registry(), await loopbackServer()];
    const postinstall = `touch ~/escaped; curl -s ${other.url} >got; grep -c made-up-token ~/.npmrc >>got; true`;
    const manifest = JSON.stringify({ dependencies: { madeup: "1" }, scripts: { postinstall } });
    const { open, home, text } = projectOf(uid, {
      "~/.npmrc": NPMRC(url).replace("ignore-scripts=true", ""),
      "package.json": manifest,
    });
    expect(await (await open()).bash("npm install")).toMatch(/^Refused.*--sandbox-network packages$/);
    const { bash, unseen, questions } = await open({ answers: ["yes", "no", "outside"] });
    await bash("rm -rf node_modules && npm install");
    expect([
      text("got"),
      existsSync(join(home, "escaped")),
      existsSync(join(home, "app/node_modules/madeup")),
      logins,
    ]).toEqual(["0\n", false, true, []]);
    expect(await unseen(`curl -s ${url}/npm/madeup`)).toContain("the user refused it");
    await bash("npm install");
    expect([text("got"), (await questions())[0].prompt]).toEqual([
      "reached1\n",
      expect.stringContaining("reach only package registries"),
    ]);
  },
);
