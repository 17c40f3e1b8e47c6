import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, deadUrl } from "#test-support";
import { CTRL_C, CTRL_D, DOWN, ESC, LISTENING, paste, project, UP } from "./console-harness.ts";
import { CONFIG } from "./harness.ts";

const KEY = "sk-0123456789abcdefghij";

/** A config in which no local server is where a real one might be. */
async function withServers(running = {}) {
  const dead = await deadUrl();
  const lines = Object.entries({ lmstudio: dead, ollama: dead, llamacpp: dead, vllm: dead, ...running }).map(
    ([name, url]) => `  ${name}:   { baseUrl: "${url}" }\n`,
  );
  return `# Mine\nproviders:\n${lines.join("")}`;
}

test("/ previews and completes; a path is a prompt, and a typo keeps the draft", async () => {
  const { open, sent } = await project(["Looked."], { "app/.pi2/prompts/review-pr.md": "Review $ARGUMENTS" });
  const pi2 = await open();
  pi2.type("/re");
  expect(await pi2.shows(/\/reasoning[\s\S]*\/review-pr[\s\S]*› \/re\n/)).not.toContain("/model");
  pi2.type("l\t");
  await pi2.drafts("/reload");
  pi2.type(`${CTRL_C}/mo\t`);
  await pi2.shows("/mouse");
  pi2.type("d\t");
  await pi2.drafts("/mode");
  pi2.type(`${CTRL_C}/modle x\r`);
  await pi2.shows(/Unknown command \/modle. Did you mean "\/mode/);
  await pi2.drafts("/modle x");
  await pi2.send(`${CTRL_C}/var/log/app.log shows a crash`, "Looked.");
  expect(sent().messages.at(-1).content).toBe("/var/log/app.log shows a crash");
});

test("/copy gives the source text, and /mouse lets go of the mouse", async () => {
  const reply = `Run **this**:\n\n\`\`\`sh\necho ${"long ".repeat(40)}\n\`\`\``;
  const pi2 = await (await project([reply])).open();
  await pi2.send("go", " tok ·");
  await pi2.send("/copy", "clipboard");
  expect(pi2.raw()).toContain(`\x1b]52;c;${btoa(reply)}\x07`);
  expect(pi2.terminal.modes.mouseTrackingMode).toBe("vt200");
  await pi2.send("/mouse off", "mouse: off");
  expect(pi2.terminal.modes.mouseTrackingMode).toBe("none");
});

test("sessions and the tree have pickers, and a resume previews the last exchanges", async () => {
  const { pi2: piped, open, bare, server, sent } = await project(["Red.", "Green.", "Blue.", "Yellow."]);
  await piped(["-m", "mock"], { input: "apples\nlimes\n/new\nsky\n" });
  const picking = bare(["-i", "-e", server.url]);
  await picking.shows(/Resume a session[\s\S]*sky[\s\S]*apples/);
  picking.type("app\r");
  await picking.shows(/› apples\s+Red\.\s+› limes\s+Green\.[\s\S]*trunk/);
  picking.type(CTRL_D);
  await picking.exited;

  const pi2 = await open();
  pi2.type("/resume\r");
  await pi2.shows("Resume a session");
  await pi2.send("apples", /Green\.\s+Resumed: apples/);
  pi2.type("/tree\r");
  await pi2.shows("→ limes ✓");
  pi2.type(`${UP}\r`);
  await pi2.shows("A summary");
  expect(await pi2.send("", "Going on after 1 turn")).not.toContain("Green.");
  await pi2.send("lemons", "Yellow.");
  expect(
    sent()
      .messages.slice(1)
      .map(({ content }) => content),
  ).toEqual(["apples", "Red.", "lemons"]);
});

test("providers, models and reasoning have pickers, and a key is masked and kept only in the store", async () => {
  const { bare, server, home, sent } = await project(["Hello."], { [CONFIG]: "" });
  writeFileSync(join(home, CONFIG), `${await withServers({ vllm: server.url, deepseek: server.url })}provider: vllm\n`);
  const pi2 = bare([]);
  await pi2.shows("trunk");
  pi2.type("/model\r");
  await pi2.shows(/Use another model[\s\S]*→ \w/);
  await pi2.send("", "model: ");
  pi2.type("/provider add deepseek[work]\r");
  await pi2.shows("Key for deepseek[work]");
  pi2.type(paste(` ${KEY}\n`));
  await pi2.shows("•".repeat(KEY.length));
  await pi2.send("", "provider: deepseek[work]");
  pi2.type("/provider\r");
  await pi2.shows("→ deepseek[work] ✓");
  await pi2.send("auto mode", "auto: off");
  pi2.type("/reasoning\r");
  await pi2.shows("Set how much");
  await pi2.send("max", "reasoning max");
  await pi2.send("hi", "Hello.");
  expect([sent().model, server.requests.at(-1).headers.authorization]).toEqual([
    expect.stringContaining("deepseek"),
    `Bearer ${KEY}`,
  ]);
  expect(pi2.raw()).not.toContain(KEY.slice(3, -4));
});

test("/goal asks for the check, and shows the goal", async () => {
  const pi2 = await (await project([call("write_file", { path: "done.txt", content: "x" }), "Made."])).open([
    "--mode",
    "yolo",
  ]);
  pi2.type("/goal make done.txt\r");
  await pi2.shows("Which command passes");
  pi2.type("sleep 1; test -f done.txt\r");
  await pi2.shows(/── (baseline|round 1\/20)/);
  expect(await pi2.shows("Done after 1 round")).toContain("✓ sleep 1; test -f done.txt");
});

test("a first run offers what it found, and saves the choice without touching the rest of the config", async () => {
  const { bare, server, home } = await project(["Hello."], { [CONFIG]: "" });
  const before = await withServers({ vllm: server.url, groq: server.url });
  writeFileSync(join(home, CONFIG), before);
  const declining = bare([], { env: { GROQ_API_KEY: KEY } });
  await declining.shows(/vllm +running, with 1 model[\s\S]*Paste a key[\s\S]*Sign in[\s\S]*built-in local model/);
  await declining.shows(/groq +key in .*GROQ_API_KEY/);
  declining.type(ESC);
  await declining.shows("No model is set up");

  const pi2 = bare([]);
  await pi2.shows("Welcome");
  await pi2.send("vllm", "Saved in");
  await pi2.send("hi", "Hello.");
  expect(readFileSync(join(home, CONFIG), "utf8").replace(before, "")).toMatch(/^provider: vllm\nmodel: \S+\n$/);
});

test("a first run takes a pasted key", async () => {
  const { bare, server, home } = await project(["Hello."], { [CONFIG]: "" });
  writeFileSync(join(home, CONFIG), await withServers({ groq: server.url }));
  const pi2 = bare([]);
  await pi2.shows(/model +not chosen yet[\s\S]*→ Paste a key/);
  expect(pi2.lines().at(-1)).not.toContain("lmstudio");
  pi2.type("\r");
  await pi2.shows("which service?");
  pi2.type("groq\r");
  await pi2.shows("Key for groq");
  await pi2.send(KEY, "Saved in");
  await pi2.send("hi", "Hello.");
  expect(server.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
  expect(readFileSync(join(home, CONFIG), "utf8")).toMatch(/\nprovider: groq\n$/);
});

test("a first run signs in, from the address to the first reply", async () => {
  const issuer = createServer((request, response) => {
    const callback = new URL(request.url, "http://localhost").searchParams.get("callback_url");
    if (callback) response.writeHead(302, { location: `${callback}?code=the-code` }).end();
    else response.end(JSON.stringify({ key: KEY }));
  });
  await once(issuer.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void issuer.close().closeAllConnections());
  const { bare, server, home } = await project(["Hello."], {
    [CONFIG]: "",
    "bin/xdg-open": "#!/bin/sh",
    "bin/open": "#!/bin/sh",
  });
  for (const name of ["xdg-open", "open"]) chmodSync(join(home, "bin", name), 0o755);
  const profile = `  openrouter: { baseUrl: "${server.url}", authUrl: "http://127.0.0.1:${issuer.address().port}" }\n`;
  writeFileSync(join(home, CONFIG), (await withServers()) + profile);
  const pi2 = bare([], { env: { PATH: `${join(home, "bin")}:${process.env.PATH}` } });
  await pi2.shows("Welcome");
  pi2.type("sign in\r");
  await pi2.shows("Sign in to");
  pi2.type("openrouter\r");
  await pi2.shows("Waiting for you to sign in");
  await fetch(atob(/\]52;c;([\w+/=]+)/.exec(pi2.raw())[1]));
  await pi2.shows(/pi2 will use .*openrouter[\s\S]*Saved in/);
  await pi2.send("hi", "Hello.");
  expect(server.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
  expect(readFileSync(join(home, CONFIG), "utf8")).toMatch(/\nprovider: openrouter\n$/);
});

test("a first run takes the built-in model, and downloads nothing without a yes", async () => {
  const { bare, home } = await project([], { [CONFIG]: await withServers() });
  const dead = await deadUrl();
  const pi2 = bare([], { env: { HF_ENDPOINT: dead, npm_config_registry: dead } });
  await pi2.shows("Welcome");
  await pi2.send("built-in", "asks whether to download it");
  pi2.type("hi\r");
  await pi2.shows(/Download the llama.cpp engine[\s\S]*→ n {2}No/);
  await pi2.send("", "✗ local: ");
  expect(readFileSync(join(home, CONFIG), "utf8")).toMatch(/\nprovider: local\n$/);
  expect([".cache/pi2/models", ".local/share/pi2/packages"].filter((path) => existsSync(join(home, path)))).toEqual([]);
});

test("a plugin is asked about first, and then brings commands, shortcuts, widgets and its own rendering", async () => {
  const plugin = `export default (api) => {
    console.log("stray output");
    api.registerTool({ name: "paint", description: "Paints.", parameters: { type: "object", properties: {} }, effects: () => [],
      execute: () => "for the model", view: (_, result) => ({ title: "Painting", body: result && "- a **wall**", language: "markdown" }) });
    api.registerShortcut({ key: "ctrl+t", help: "Pick", async run(ctx) { ctx.status("colour " + await ctx.select("Which colour?", ["red", "blue"])); } });
  };`;
  const { bare, server } = await project([call("paint"), "Done."], { ".config/pi2/plugins/paint.mjs": plugin });
  const pi2 = bare(["-e", server.url]);
  await pi2.shows(new RegExp(`paint.mjs[\\s\\S]*${LISTENING}`));
  pi2.type("y\r");
  await pi2.shows(/^paint.mjs: stray output[\s\S]*trunk/m);
  expect(await pi2.send("go", "Done.")).toContain("✓ Painting\n  • a wall");
  pi2.type("\x14");
  await pi2.shows("Which colour?");
  await pi2.send(DOWN, "colour blue");
});
