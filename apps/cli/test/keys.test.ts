import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, deadUrl, needs, serve } from "#test-support";
import { SOUND_MODEL } from "./doctor-script.ts";
import { CONFIG, launch, MAIN, setUp } from "./harness.ts";

const STORE = ".config/pi2/credentials.json";
const LOCAL = ["lmstudio", "ollama", "llamacpp", "vllm"];

/** DeepSeek's profiles point at the test's server, and the local ones at nothing. */
async function withProfiles(script = [], settings = {}) {
  const all = await setUp(script, { [CONFIG]: "" }, { service: "deepseek" });
  const dead = await deadUrl();
  const urls = [
    ...LOCAL.map((name) => [name, dead]),
    ...["deepseek", "deepseek-lite"].map((name) => [name, all.server.url]),
  ];
  const providers = {
    ...Object.fromEntries(urls.map(([name, baseUrl]) => [name, { baseUrl }])),
    ...settings.providers,
  };
  writeFileSync(join(all.home, CONFIG), JSON.stringify({ ...settings, providers }));
  return {
    ...all,
    setKey: (name, input) => all.bare(["--set-key", name], { input }),
    async keyUsedBy(provider, env) {
      all.server.play("ok");
      const { code, stderr } = await all.bare(["--provider", provider, "-p", "hi"], { env });
      return code === 0 ? all.server.requests.at(-1).headers["x-api-key"] : stderr;
    },
  };
}

describe("the key store", () => {
  test("takes a key as it was pasted, keeps it private, and shows it only masked", async () => {
    const { bare, home, server } = await setUp(["ok"]);
    const stored = await bare(["--set-key", "deepseek_api_key"], {
      input: "\uFEFF  sk-0123456789abcdef\u200b \r\n\r\n",
    });
    const listed = await bare(["--list-keys"]);
    expect([statSync(join(home, STORE)).mode & 0o777, statSync(join(home, ".config/pi2")).mode & 0o777]).toEqual([
      0o600, 0o700,
    ]);
    expect(listed.stdout).toMatch(/^deepseek-lite +••••cdef +.*credentials\.json, as DEEPSEEK_API_KEY$/m);
    expect(listed.stdout).toMatch(/^anthropic +- +not set \(ANTHROPIC_API_KEY\)$/m);
    expect(JSON.stringify([stored, listed])).not.toContain("0123456789");
    await bare(["--provider", "deepseek", "-e", server.url, "-p", "hi"]);
    expect(server.requests[0].headers["x-api-key"]).toBe("sk-0123456789abcdef");
  });

  test("the variable beats a profile's key, which beats a sibling's; a label has only its own", async () => {
    const { setKey, keyUsedBy, bare } = await withProfiles();
    const env = { DEEPSEEK_API_KEY: "sk-from-the-env" };
    await setKey("deepseek", "sk-of-deepseek");
    expect(await keyUsedBy("deepseek-lite")).toBe("sk-of-deepseek");
    await setKey("deepseek-lite", "sk-of-the-lite");
    expect([await keyUsedBy("deepseek-lite"), await keyUsedBy("deepseek-lite", env)]).toEqual([
      "sk-of-the-lite",
      "sk-from-the-env",
    ]);
    expect(await keyUsedBy("deepseek[work]", env)).toContain(
      "pi2 --set-key 'deepseek[work]'\nIn the console, type: /provider add deepseek[work]",
    );
    await setKey("DeepSeek[Work]", "sk-of-the-work");
    expect(await keyUsedBy("deepseek[work]", env)).toBe("sk-of-the-work");
    expect((await bare(["--list-keys"])).stdout).toMatch(/^deepseek .*\ndeepseek\[work\] /m);
    expect((await bare(["--rm-key", "deepseek[work]"])).code).toBe(0);
    expect((await bare(["--rm-key", "deepseek[work]"])).stderr).toContain("Stored are: deepseek, deepseek-lite.");
  });

  test("loses nothing to writers that run at once", async () => {
    const { setKey, home } = await withProfiles();
    const names = Array.from({ length: 8 }, (_, n) => `deepseek[n${n}]`);
    await Promise.all(names.map((name) => setKey(name, "sk-some-key")));
    expect(Object.keys(JSON.parse(readFileSync(join(home, STORE), "utf8")).credentials).sort()).toEqual(names);
  });

  test("warns when others can read it, and is never overwritten when damaged", async () => {
    const { setKey, bare, home } = await withProfiles();
    await setKey("deepseek", "sk-secret-value");
    chmodSync(join(home, STORE), 0o644);
    expect((await bare(["--list-keys"])).stderr).toContain("chmod 600");
    const damaged = readFileSync(join(home, STORE), "utf8").replace('"sk-', "sk-");
    writeFileSync(join(home, STORE), damaged);
    const { code, stderr } = await setKey("anthropic", "sk-another-key");
    expect([
      code,
      stderr.includes("is damaged"),
      stderr.includes("sk-"),
      readFileSync(join(home, STORE), "utf8"),
    ]).toEqual([2, true, false, damaged]);
  });

  test.each([
    [["--set-key", "deepseek"], "", "The key is empty"],
    [["--set-key", "deepseek"], "export KEY=sk-secret-value", "not a key"],
    [["--set-key", "deepseek", "sk-secret-value"], "", "reads the key from stdin"],
    [["--set-key", "depseek"], "sk-secret-value", 'Did you mean "deepseek"?'],
    [["--set-key", "deepseek[a b]"], "sk-secret-value", "The label"],
    [["login", "anthropic"], "", "only to openai and openrouter"],
  ])("%j with %j is refused", async (args, input, words) => {
    const { bare, home } = await setUp();
    const { code, stderr } = await bare(args, { input });
    expect([code, stderr.includes("secret"), existsSync(join(home, STORE))]).toEqual([2, false, false]);
    expect(stderr).toContain(words);
  });

  test("a terminal does not show the key", async (context) => {
    needs(context, "script");
    const { onTerminal, home } = await setUp();
    const running = onTerminal("--set-key openai");
    await running.prints("stdout", "Key for openai:");
    running.child.stdin.write("sk-typed-secret-value\r");
    expect((await running).stdout).not.toContain("secret");
    expect(readFileSync(join(home, STORE), "utf8")).toContain("sk-typed-secret-value");
  });

  test("a stored key reaches no command, event or session", async (context) => {
    needs(context, "bash");
    const { setKey, bare, home, sent } = await withProfiles([call("bash", { command: `cat ~/${STORE}; env` }), "ok"]);
    await setKey("deepseek", "sk-secret-value");
    const { stdout } = await bare(["--provider", "deepseek", "--mode", "yolo", "--json", "-p", "go"], {
      env: { COPY: "Bearer sk-secret-value" },
    });
    const data = join(home, ".local/share/pi2/sessions");
    const logs = readdirSync(data, { recursive: true })
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => readFileSync(join(data, name), "utf8"));
    expect(logs.join()).toContain("[REDACTED:deepseek]");
    expect(stdout + logs + JSON.stringify(sent())).not.toMatch(/secret-value|COPY=/);
  });
});

describe("the keychain", () => {
  test("stores, uses and removes a key in gnome-keyring", async (context) => {
    needs(context, "dbus-run-session", "gnome-keyring-daemon", "dbus-send", "bash");
    const { home, env, cwd, server } = await withProfiles(["ok"], { credentials: "keychain" });
    const script = `pi2() { "$0" '${MAIN}' "$@"; }
      printf pw | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
      trap "kill $!" EXIT
      until dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames | grep -q secrets; do sleep 0.1; done
      echo sk-in-the-keychain | pi2 --set-key deepseek && pi2 --provider deepseek -p hi && pi2 --rm-key deepseek && pi2 --list-keys`;
    const ended = await launch("dbus-run-session", ["--", "bash", "-c", script, process.execPath], {
      cwd,
      env: { ...env, XDG_RUNTIME_DIR: home },
    });
    expect(ended.stdout, ended.stderr).toMatch(/in the OS keychain\.\nok\nRemoved deepseek[\s\S]*deepseek +- +not set/);
    expect([server.requests[0].headers["x-api-key"], existsSync(join(home, STORE))]).toEqual([
      "sk-in-the-keychain",
      false,
    ]);
  });

  test("that does not answer is a clear error, and a key in the environment still works", async () => {
    const { bare, keyUsedBy, home } = await withProfiles([], { credentials: "keychain" });
    const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${home}/no-bus`, DEEPSEEK_API_KEY: "sk-from-the-env" };
    expect(await bare(["--set-key", "openai"], { env, input: "sk-some-key" })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("credentials: file"),
    });
    expect(await keyUsedBy("deepseek", env)).toBe("sk-from-the-env");
  });
});

describe("with a local server and a key", () => {
  const start = async () => {
    const ollama = await serve([], { service: "ollama", model: "qwen3", contextWindow: 4096 });
    const { bare, server } = await withProfiles([], { providers: { ollama: { baseUrl: ollama.url } } });
    return { server, run: (...args) => bare(args, { env: { DEEPSEEK_API_KEY: "sk-0123456789abcdef" } }) };
  };

  test("pi2 models lists what is usable, and asks no hosted service", async () => {
    const { run, server } = await start();
    const { stdout } = await run("models");
    expect(stdout).toMatch(/^ollama +qwen3 \* +4\.1k +0 +0$/m);
    expect(stdout).toMatch(/^deepseek +deepseek-v4-pro \* +1M +1\.32 +3\.96\ndeepseek +deepseek-flash /m);
    expect(stdout).toMatch(/^local /m);
    expect(stdout).not.toMatch(/anthropic|bedrock|lmstudio/);
    expect(server.probes).toEqual([]);
    expect(JSON.parse((await run("models", "--provider", "deepseek", "--json")).stdout)).toMatchObject([
      { model: "mock" },
    ]);
  });

  test("pi2 doctor says what it found, and what to fix", async () => {
    const { code, stdout } = await (await start()).run("doctor");
    expect(code).toBe(1);
    expect(stdout).toMatch(/✓ config: .*config\.yaml\n/);
    expect(stdout).toContain("deepseek: ••••cdef in DEEPSEEK_API_KEY");
    expect(stdout).toMatch(/! ollama at .*: qwen3, 4096 tokens, too few.*\n +Fix: .*OLLAMA_CONTEXT_LENGTH/);
    expect(stdout).toMatch(/✗ the default, lmstudio.*\n +Fix: .*"provider: ollama"/);
  });
});

test("--budget ends with exit 5, and the footer has the cost", async () => {
  const { bare } = await withProfiles([{ ...call("glob", { pattern: "*" }), usage: { input: 1200, output: 300 } }]);
  const { code, stderr } = await bare(["--provider", "deepseek", "--auto", "off", "--budget", "0.001", "-p", "go"]);
  expect([code, stderr.split("\n").at(-2)]).toEqual([5, "↑1.2k ↓0.3k tok · ~$0.0028"]);
});

test.for(["local", "google", "bedrock"])("%s downloads nothing without leave", async (provider) => {
  const { bare, home, server } = await setUp();
  const env = {
    HF_ENDPOINT: server.origin,
    GEMINI_API_KEY: "a-gemini-key",
    AWS_BEARER_TOKEN_BEDROCK: "a-bedrock-key",
    AWS_REGION: "us-east-1",
  };
  const { code, stderr } = await bare(["--provider", provider, "-e", server.origin, "-p", "hi"], { env });
  expect([code, server.probes, existsSync(join(home, ".local/share/pi2/packages"))]).toEqual([1, [], false]);
  expect(stderr).toMatch(/needs a download: .*\d [MG]B.*--yes/);
});

test.for(["google", "bedrock"])(
  "%s installs its SDK once, works, and passes doctor --live",
  { timeout: 300_000 },
  async (provider, context) => {
    needs(context, "npm");
    const { bare, home, server } = await setUp([call("glob", { pattern: "*" }), "Done.", "Again."]);
    const homes = { PI_CONFIG_HOME: home, PI_DATA_HOME: home, PI_CACHE_HOME: home };
    // npm needs the real home, for its registry and its cache.
    const env = {
      ...process.env,
      ...homes,
      GEMINI_API_KEY: "a-gemini-key",
      AWS_BEARER_TOKEN_BEDROCK: "a-bedrock-key",
      AWS_REGION: "us-east-1",
    };
    const first = await bare(["--provider", provider, "-e", server.origin, "--yes", "-p", "hi"], { env });
    expect(first, first.stderr).toMatchObject({
      code: 0,
      stdout: "Done.\n",
      stderr: expect.stringMatching(/Installing[\s\S]*~\$0\.\d+/),
    });
    expect(await bare(["-c", "-p", "more"], { env })).toMatchObject({
      stdout: "Again.\n",
      stderr: expect.not.stringContaining("Installing"),
    });

    server.play(...SOUND_MODEL);
    const live = await bare(["doctor", "--live", "--provider", provider, "-e", server.origin, "--json"], { env });
    const { checks } = JSON.parse(live.stdout);
    expect([live.code, checks.map(({ status }) => status), server.rejections]).toEqual([0, Array(8).fill("ok"), []]);
    // Bedrock's regional models cost a tenth more than Anthropic's own.
    expect(checks.at(-1).detail).toContain(provider === "bedrock" ? "~$0.0032" : "~$0.0029");
  },
);
