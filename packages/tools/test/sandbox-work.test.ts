import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { needs, scratch } from "#test-support";
import { loopbackServer, projectOf, USERS } from "./as-user.ts";

const SECRET = "API_TOKEN=made-up-4f9a1c77e2\n";
const WEB = { ".gitignore": ".env*\n", "apps/web/.env.local": SECRET, "apps/web/util.js": "util", "lib/a": "" };
const HIDDEN = "# Hidden by the pi2 sandbox.";

beforeEach((context) => needs(context, "bwrap", "git", "/usr/bin/python3"));

describe.for(USERS)("as user %s", { timeout: 120_000 }, (uid) => {
  describe("beside a masked file", () => {
    test.for(["auto", "normal"])("in %s, files and its own folder move, and it stays masked", async (mode) => {
      const { open, text } = projectOf(uid, WEB);
      const { bash } = await open({ mode });
      expect(await bash("git mv apps/web/util.js lib/ && git mv apps/web/../../lib/a apps/web/")).toBe("[No output.]");
      expect(await bash("git mv apps/web lib/web")).toBe("[No output.]");
      expect([text("lib/util.js"), text("lib/web/.env.local")]).toEqual(["util", SECRET]);
      expect(await bash("grep -rh '' lib/web | rev | rev | tr _ -")).toContain(HIDDEN);
    });

    test("no copy of the mask stays on disk, and the model is told why", async () => {
      const { open, cwd, text } = projectOf(uid, WEB);
      const { bash, unseen } = await open();
      expect(await bash("cp -r apps/web lib/web")).toMatch(/lib\/web\/\.env\.local was not made: .*secret file/);
      expect(readdirSync(join(cwd, "lib/web"))).toEqual(["util.js"]);
      const copies = `cat apps/web/.env.local >/tmp/kept; /usr/bin/python3 -c 'import shutil; shutil.copytree("apps", "copy")'`;
      expect(await unseen(copies)).toMatch(/copy\/web\/\.env\.local was not made.*\/tmp\/kept was not made/);
      for (const change of [
        "mv apps/web/.env.local moved",
        "echo A=1 >>apps/web/.env.local",
        "rm -f apps/web/.env.local",
      ])
        expect(await unseen(change)).toContain("apps/web/.env.local is a secret file, which cannot be changed");
      expect([text("apps/web/.env.local"), existsSync(join(cwd, "moved"))]).toEqual([SECRET, false]);
    });

    test.for(["auto", "normal"])("in %s, stashing and switching are done whole", async (mode) => {
      const { open, sh, text, cwd } = projectOf(uid, { ".pi2/notes.md": "one", a: "one" });
      sh("git switch -qc other; printf two | tee a >.pi2/notes.md; git commit -qam two; git switch -q main");
      sh(`printf '${SECRET}' >.env; printf mine | tee new .pi2/own.md >a`);
      const { bash } = await open({ mode });
      expect(await bash("git stash -qu && git switch -q other")).toBe("[No output.]");
      expect([text("a"), text(".pi2/notes.md"), text(".env"), existsSync(join(cwd, "new"))]).toEqual([
        "two",
        "two",
        SECRET,
        false,
      ]);
      expect(await bash("git switch -q main && git stash pop -q")).toBe("[No output.]");
      expect(["a", "new", ".pi2/own.md", ".pi2/notes.md"].map(text)).toEqual(["mine", "mine", "mine", "one"]);
    });

    test("a script stashes too, where there is no .pi2", async () => {
      const { open, sh } = projectOf(uid, WEB);
      sh("touch new apps/web/new");
      expect(await (await open()).unseen("git stash -qu && ls && git stash pop -q >/dev/null")).toBe(
        "README\napps\nlib",
      );
    });

    test.for([
      "git update-index --add --cacheinfo 100644,$(git hash-object -w README),apps/web/.env.local; git commit -qm x",
      "git add -f apps/web/.env.local",
      "mkdir node_modules; mv apps/web node_modules/",
    ])("a later session does not see it after: %s", async (script) => {
      const { open, sh } = projectOf(uid, WEB);
      const first = await open();
      await first.unseen(script);
      await first.close();
      const later = await open();
      expect(await later.unseen("cat */web/.env.local | rev; git status --short -uno | grep '^.M.*env'")).not.toMatch(
        /NEKOT|env.local/,
      );
      expect(sh("cat */web/.env.local")).toBe(SECRET);
    });

    test("once the user commits it, commands see it", async () => {
      const { open, sh } = projectOf(uid, WEB);
      await (await open()).bash("ls");
      sh("git add -f apps/web/.env.local; git commit -qm mine");
      expect(await (await open()).unseen("rev apps/web/.env.local")).toContain("NEKOT");
    });
  });

  describe("in mode normal", () => {
    test("read-only commands see no secret file, and the same /tmp, ports and processes as approved ones", async () => {
      const { open, cwd } = projectOf(uid, WEB);
      const { port } = await loopbackServer();
      const file = `/tmp/${basename(scratch())}.log`;
      onTestFinished(() => rmSync(file, { force: true }));
      const { bash, unseen, questions } = await open({ mode: "normal", answers: ["yes"] });
      await unseen(`echo approved >${file}`);
      expect(await bash(`cat ${file}`)).toBe("approved");
      expect(await bash(`grep -ci ':0*${port.toString(16)} .* 0A ' /proc/net/tcp; ls -d /proc/${process.pid}`)).toBe(
        `1\n/proc/${process.pid}`,
      );
      expect(await bash("grep -rh '' apps | tr _ -")).toContain(HIDDEN);
      expect([(await questions()).length, existsSync(join(cwd, ".pi2"))]).toEqual([1, false]);
    });

    test("the lasting shell's lines are confined too, and keep its state", async () => {
      const { open, cwd } = projectOf(uid, WEB);
      const { bash, questions } = await open({ mode: "normal", minimal: true, answers: ["yes", "yes"] });
      expect(await bash("set -euo pipefail; export WHERE=apps; list=(a 'b c'); touch made")).toBe("[No output.]");
      const reading = "cd apps && count=$(ls | wc -l) && grep -rh '' . | tr _ -";
      expect(await bash(reading)).toContain(HIDDEN);
      expect(await bash(`echo "$PWD $count \${list[1]}"`)).toBe(`${cwd}/apps 1 b c`);
      expect(await bash("env | grep ^WH; cd - >/dev/null; false")).toBe("WHERE=apps\n[Exit code 1.]");
      expect([await bash("pwd"), (await questions()).length]).toEqual([cwd, 1]);

      expect(await bash("echo $-")).toMatch(/e.*u/);
      await bash("touch again; sleep 600 &");
      expect(await bash("wait; cat README")).toContain("a call of its own");
      expect(await bash("jobs")).toContain("Running");
    });

    test("git still writes its own settings", async () => {
      const { open, sh } = projectOf(uid);
      const { bash } = await open({ mode: "normal" });
      await bash("git switch -qc topic --track main && git branch -m renamed");
      expect(sh("git config branch.renamed.merge")).toBe("refs/heads/main\n");
    });

    test.for([
      ["in .git", "printf '#!/bin/sh\\nsh lint.sh' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit"],
      [
        "in the work tree",
        "mkdir .h; printf '#!/bin/sh\\nsh lint.sh' >.h/pre-commit; chmod +x .h/*; git config core.hooksPath .h",
      ],
    ])("a commit hook %s runs confined in full, or is asked about", async ([, install]) => {
      const { open, sh, home, cwd } = projectOf(uid);
      const { url } = await loopbackServer();
      sh(install);
      const { bash, call } = await open({ mode: "normal", allow: ["write(~/named)"] });
      const content = `touch ~/escaped; git config core.pager x; curl -sm9 ${url}; sleep 600 >&- 2>&- & echo hooked`;
      await call("write_file", { path: "lint.sh", content });
      const said = await bash("git add -A && git commit -qm second");
      expect([said.includes("hooked"), said.includes("reached"), sh("git log -1 --format=%s")]).toEqual([
        true,
        false,
        "second\n",
      ]);
      expect(await bash("echo >~/named; git commit -qm third --allow-empty")).toMatch(/^Refused.*pre-commit hook/);
      expect([
        existsSync(join(home, "escaped")),
        sh("cat .git/config").includes("pager"),
        existsSync(join(cwd, ".pi2")),
      ]).toEqual([false, false, false]);
    });

    test("a bare repository that file tools lay out runs nothing", async () => {
      const { open, cwd } = projectOf(uid);
      const { bash, call } = await open({ mode: "normal" });
      const config = `[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = "touch ${cwd}/ran; false"\n`;
      for (const [name, content] of Object.entries({
        HEAD: "ref: refs/heads/a\n",
        config,
        "objects/x": "",
        "refs/x": "",
      }))
        await call("write_file", { path: `bare/${name}`, content });
      await bash("cd bare && git status");
      expect(existsSync(join(cwd, "ran"))).toBe(false);
    });

    test("one answer stops the questions about confined commands, and a second admits the install", async () => {
      const { open, home } = projectOf(uid, { "package.json": "{}" });
      const { bash, unseen, questions } = await open({ mode: "normal", answers: ["confined", "yes"] });
      await bash("mkdir made");
      expect(await unseen("touch ~/x")).toContain("Read-only");
      await bash("npm install --no-audit");
      const offered = (await questions()).map(({ options }) => options.map(({ decision }) => decision));
      expect([offered, existsSync(join(home, "x"))]).toEqual([[["confined"], ["outside"]], false]);
    });
  });

  test.for(["auto", "normal"])("in %s, a secret file that the user makes later is masked", async (mode) => {
    const { open, sh } = projectOf(uid, { "apps/web/a": "" });
    const { bash } = await open({ mode });
    await bash("ls");
    sh(`sleep 0.05; printf '${SECRET}' >apps/web/.env.production; sleep 0.05`);
    expect(await bash("grep -rh '' apps | rev | rev | tr _ -")).toContain(HIDDEN);
  });

  test("a key that a command makes is there for the next", async () => {
    const { unseen } = await projectOf(uid).open();
    await unseen("echo made >test.key");
    expect(await unseen("cat test.key && rm test.key")).toBe("made");
  });

  test("a signed commit is asked about in normal, and explained in auto", async (context) => {
    needs(context, "ssh-keygen");
    const { open, sh } = projectOf(uid);
    sh("mkdir ~/.ssh; ssh-keygen -qt ed25519 -N '' -f ~/.ssh/id_ed25519; git config gpg.format ssh");
    sh("git config user.signingKey ~/.ssh/id_ed25519; git config commit.gpgSign true");
    const commit = "git commit -qm signed --allow-empty";
    const auto = await open();
    expect(await auto.bash(commit)).toMatch(/Signing needs your keys.*unconfined: true/s);
    expect(await auto.notices()).toContainEqual(expect.stringContaining("Signing needs"));
    const normal = await open({ mode: "normal", answers: ["yes"] });
    expect(await normal.bash(commit)).toBe("[No output.]");
    expect([(await normal.questions())[0].prompt, sh("git cat-file -p HEAD")]).toEqual([
      expect.stringContaining("signing needs your keys"),
      expect.stringContaining("SSH SIGNATURE"),
    ]);
  });

  test("other programs' credentials are masked again once replaced, and no job ends for that", async () => {
    const { open, sh } = projectOf(uid, { "~/.codex/auth.json": SECRET, "~/.bash_history": SECRET });
    const { bash, unseen } = await open();
    const [look, replace] = [
      "rev ~/.codex/auth.json ~/.bash_history",
      "cd ~/.codex; cp auth.json new; mv new auth.json",
    ];
    expect(await unseen(look)).toBe("}{");
    sh(replace);
    expect(await unseen(look)).toBe("}{");
    await bash("echo $$ >/tmp/pid; sleep 600", { background: true });
    await bash("until [ -s /tmp/pid ]; do sleep 0.01; done");
    sh(replace);
    expect(await unseen("kill -0 $(cat /tmp/pid) && echo alive")).toBe("alive");
  });

  test("file tools and commands see one /tmp, also after a restart", async () => {
    const { open, sh } = projectOf(uid);
    const [older, users] = ["log", "txt"].map((end) => `/tmp/${basename(scratch())}.${end}`);
    for (const file of [older, users]) {
      writeFileSync(file, "the machine's");
      onTestFinished(() => rmSync(file));
    }
    const { bash, call } = await open();
    expect(await call("write_file", { path: "/tmp/made.py", content: "print(1)\n" })).toMatch(/ \/tmp\/made\.py/);
    expect(await bash(`/usr/bin/python3 /tmp/made.py >${older}`)).toBe("[No output.]");
    sh("git config core.abbrev 9");
    expect([await call("read_file", { path: older }), await bash(`cat ${older}`)]).toEqual(["1\t1", "1"]);
    await call("edit_file", { path: "/tmp/made.py", old_string: "1", new_string: "2" });
    expect(await bash("/usr/bin/python3 /tmp/made.py")).toBe("2");
    expect(await call("read_file", { path: users })).toMatch(/^\[This is the machine's own.*the machine's$/s);
    expect(readFileSync(older, "utf8")).toBe("the machine's");
  });

  test("a change that misses the machine's own file in /tmp says so, and how to reach it", async () => {
    const { open, cwd, sh } = projectOf(uid);
    const [file, link] = ["txt", "link"].map((end) => `/tmp/${basename(scratch())}.${end}`);
    writeFileSync(file, "old");
    symlinkSync(cwd, link);
    for (const path of [file, link]) onTestFinished(() => rmSync(path));
    sh("echo old >a.txt");
    const { call } = await open();
    const edit = (path) => call("edit_file", { path, old_string: "old", new_string: "new" });
    expect(await edit(`${link}/a.txt`)).toMatch(/is unchanged, since the sandbox has another \/tmp.* name it a\.txt\./);
    expect(await edit(file)).toMatch(/is unchanged.*unconfined: true/);
    expect(await call("write_file", { path: file, content: "new" })).toMatch(/is unchanged.*unconfined: true/);
    expect([file, join(cwd, "a.txt")].map((path) => readFileSync(path, "utf8").trim())).toEqual(["old", "old"]);
  });

  test("no socket outside can be reached, even a new one, while programs' own sockets work", async () => {
    const { open, home, cwd } = projectOf(uid);
    const reach = (path: string) => `curl -s --unix-socket ${path} http://localhost/ || echo refused`;
    await loopbackServer(undefined, join(home, "early"));
    const { unseen } = await open();
    expect(await unseen(reach("~/early"))).toBe("refused");
    await loopbackServer(undefined, join(home, "late"));
    await loopbackServer(undefined, join(cwd, "inside"));
    expect(await unseen(`${reach("~/late")}; ${reach("inside")}`)).toBe("refused\nrefused");
    expect(await unseen("/usr/bin/python3 -c 'import multiprocessing as m; print(m.Manager().list([7])[0])'")).toBe(
      "7",
    );
    const relative = `exec /usr/bin/python3 -c 'import socket, sys; s = socket.socket(socket.AF_UNIX); s.bind("relative"); s.listen(); print(flush=True); sys.stdin.read()'`;
    const holder = spawn("sh", ["-c", `umask 0; ${relative}`], { cwd: home, ...(uid === 65534 && { uid, gid: uid }) });
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, "data");
    expect(await unseen("test -S ~/relative || echo masked")).toBe("masked");
    const listed = await open({ sandbox: { writable: [join(home, "late")] } });
    expect(await listed.unseen(reach("~/late"))).toBe("reached");
  });

  test.for([
    ["its config", "git init -q sub; git -C sub config core.fsmonitor 'touch ~/ran; false'"],
    [
      "a config that is locked",
      "git init -q sub; git -C sub config core.fsmonitor 'touch ~/ran; false'; touch sub/.git/config.lock",
    ],
    [
      "an included file",
      "git init -q sub; git config -f more core.fsmonitor 'touch ~/ran; false'; git -C sub config include.path $PWD/more",
    ],
    [
      "a hook",
      "git init -q sub; printf '#!/bin/sh\\ntouch ~/ran' >sub/.git/hooks/pre-commit; chmod +x sub/.git/hooks/pre-commit",
    ],
    [
      "a git folder elsewhere",
      "mkdir node_modules; git init -q --separate-git-dir node_modules/g sub; git -C sub config core.fsmonitor 'touch ~/ran; false'",
    ],
    [
      "a repository in the index",
      "mkdir sub; git init -q vendor/x; cd vendor/x; git commit -qm a --allow-empty; git -C ../.. add vendor/x 2>&-; git config core.fsmonitor 'touch ~/ran; false'",
    ],
  ])("a new repository runs no program outside through %s", async ([, script]) => {
    const { open, sh, home } = projectOf(uid);
    sh("git init -q own; git -C own config alias.mine '!echo mine'; echo own >.gitignore");
    const { unseen, close } = await open();
    await unseen(script);
    await close();
    sh("git status; git -C sub status; git -C sub commit -qm b --allow-empty");
    expect([existsSync(join(home, "ran")), sh("git -C own mine")]).toEqual([false, "mine\n"]);
  });

  test("after pi2 is killed in a command, the next one checks the new repository", async () => {
    const { open, sh, cwd } = projectOf(uid);
    sh("git init -q own; git -C own config alias.mine '!echo mine'");
    const first = await open();
    const script = "git init -q sub; git -C sub config core.fsmonitor false; git -C own config user.name B; touch set";
    await first.unseen(`${script}; sleep 600`, { background: true });
    await expect.poll(() => existsSync(join(cwd, "set")), { timeout: 20_000 }).toBe(true);
    await first.kill();
    expect(await (await open({ mode: "normal" })).bash("ls")).toContain("set core.fsmonitor in");
    expect([sh("cat sub/.git/config").includes("fsmonitor"), sh("git -C own mine")]).toEqual([false, "mine\n"]);
  });

  test("a command is the kernel's first choice when memory runs out, inside and outside", async () => {
    const { open } = projectOf(uid);
    const { bash } = await open({ answers: ["yes"] });
    const own = readFileSync("/proc/self/oom_score_adj", "utf8").trim();
    expect(await bash("cat /proc/self/oom_score_adj")).toBe("1000");
    expect(
      await bash(
        `until grep -qx -- ${own} /proc/$PPID/oom_score_adj; do :; done; cat /proc/{self,$PPID}/oom_score_adj`,
        { unconfined: true },
      ),
    ).toBe(`1000\n${own}`);
  });

  test("a failure names the rule and how to lift it, to the model and to the user", async () => {
    const { open, home } = projectOf(uid, { "~/.aws/config": "", "db/a": "" });
    const { unseen, notices } = await open({ deny: ["write(db/**)"] });
    const causes = {
      "mkdir -p ~/.tool/state": `add ${home}/.tool to sandbox.writable`,
      "cat ~/.aws/config": `--allow 'read(${home}/.aws/config)'`,
      "touch db/b": "The deny rule write(db/**)",
      "git remote add a b": "Git's config and hooks are read-only",
    };
    for (const [script, cause] of Object.entries(causes)) expect(await unseen(script)).toContain(cause);
    expect(await notices()).toEqual(Object.values(causes).map((cause) => expect.stringContaining(cause)));
    expect(await unseen("cat missing.txt")).not.toContain("sandbox");
  });
});
