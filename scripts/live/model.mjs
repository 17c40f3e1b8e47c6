// Gets a small chat model as a GGUF. Run by itself, it prints the path.
import { createWriteStream, existsSync, mkdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { cached, install } from "./cache.mjs";

/** Hugging Face repositories, each with its ready GGUF; one without is converted. */
const MODELS = {
  "Qwen/Qwen2.5-0.5B-Instruct-GGUF": "qwen2.5-0.5b-instruct-q8_0.gguf",
  "HuggingFaceTB/SmolLM2-135M-Instruct": undefined,
  "HuggingFaceTB/SmolLM2-360M-Instruct": undefined,
  "HuggingFaceTB/SmolLM2-1.7B-Instruct": undefined,
};
const DEFAULTS = Object.keys(MODELS).slice(0, 2);

const pathOf = (repo) => cached(MODELS[repo] ?? `${basename(repo)}-q8_0.gguf`);

/** The path of the model that PI_LIVE_MODEL names, else of the first default that is cached or can be had. */
export async function fetchModel(named = process.env.PI_LIVE_MODEL) {
  if (named && !Object.hasOwn(MODELS, named)) {
    throw new Error(`PI_LIVE_MODEL must be one of: ${Object.keys(MODELS).join(", ")}.`);
  }
  const repos = named ? [named] : DEFAULTS;
  const ready = repos.map(pathOf).find((path) => existsSync(path));
  if (ready) return ready;
  for (const repo of repos) {
    try {
      await (MODELS[repo] ? download(repo, MODELS[repo], pathOf(repo)) : convert(repo, pathOf(repo)));
      return pathOf(repo);
    } catch (error) {
      console.error(`Could not get ${repo}: ${error.cause?.message ?? error.message}`);
    }
  }
  throw new Error("No model could be had. To test a server of your own, pass --endpoint URL.");
}

async function download(repo, file, path) {
  if (existsSync(path)) return;
  const response = await fetch(`${process.env.HF_ENDPOINT || "https://huggingface.co"}/${repo}/resolve/main/${file}`);
  if (!response.ok) throw new Error(`${file} answered ${response.status}.`);
  console.error(`Downloading ${repo}/${file}`);
  // Under another name until it is whole, so that an interrupted run leaves nothing that looks finished.
  await pipeline(response.body, createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
}

async function convert(repo, path) {
  const source = cached(basename(repo));
  mkdirSync(source, { recursive: true });
  const venv = cached("venv");
  const python = join(venv, "bin", "python");
  install("python3", ["-m", "venv", venv], "Converting it needs python3.");
  install(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "gguf==0.19.0"]);
  for (const file of ["config.json", "tokenizer.json", "model.safetensors"]) {
    await download(repo, file, join(source, file));
  }
  const [script, template] = ["convert.py", "chat-template.jinja"].map((name) => join(import.meta.dirname, name));
  install(python, [script, source, template, `${path}.part`]);
  renameSync(`${path}.part`, path);
  rmSync(source, { recursive: true });
}

if (process.argv[1] && realpathSync(process.argv[1]) === import.meta.filename) {
  await fetchModel().then(console.log, (error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
