// PDF.js runs in a process of its own: it changes globals, and a small file can keep it busy or take all the memory.
import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { firstToDie } from "../processes/memory.ts";
import { formatSize } from "../text/amounts.ts";

const MAX_PDF_BYTES = 100 * 1024 * 1024;
const MAX_TEXT_BYTES = 32 * 1024 * 1024;
const MAX_SECONDS = 60;

/** Its arguments are the library and the file. */
const EXTRACT = `
console.log = console.warn = () => {};
const { extractText, getDocumentProxy } = require(process.argv[1]);
const data = new Uint8Array(require("fs").readFileSync(process.argv[2]));
getDocumentProxy(data, { isEvalSupported: false, verbosity: 0 })
  .then(extractText)
  .then(({ text }) => ({ pages: text }), ({ name }) => ({ failure: name }))
  .then((result) => process.stdout.write(JSON.stringify(result)));`;

/** A model reads a long file a page of lines at a time. */
let latest: { identity: string; text: string } | undefined;

/** Each page's text under its number. Throws why there is none, in words that follow "Not shown:". */
export async function pdfText(path: string, size: number, identity: string, signal: AbortSignal): Promise<string> {
  if (latest?.identity === identity) return latest.text;
  if (size > MAX_PDF_BYTES) throw new Error(`it is over ${formatSize(MAX_PDF_BYTES)}. Read a part of it`);
  const { pages, failure } = await extract(path, signal);
  if (!pages) throw new Error(failure === "PasswordException" ? "it needs a password" : "the PDF is damaged");
  if (pages.every((page) => page.trim() === ""))
    throw new Error("it has no text, and may be a scan. Make images of its pages with pdftoppm, and read those");
  const text = pages.map((page, index) => `[Page ${index + 1} of ${pages.length}]\n${page.trim()}\n`).join("");
  latest = { identity, text };
  return text;
}

function extract(path: string, signal: AbortSignal): Promise<{ pages?: string[]; failure?: string }> {
  const args = ["--max-old-space-size=1024", "-e", EXTRACT, createRequire(import.meta.url).resolve("unpdf"), path];
  const options = { env: {}, cwd: "/", signal, timeout: MAX_SECONDS * 1000, maxBuffer: MAX_TEXT_BYTES };
  return new Promise((resolve, reject) => {
    firstToDie(() =>
      execFile(process.execPath, args, options, (error, stdout) => {
        if (error) reject(new Error("its text takes too much time or memory to extract. Try pdftotext on some pages"));
        // A damaged file can leave PDF.js waiting for ever, and then the process ends in silence.
        else resolve(JSON.parse(stdout || "{}"));
      }),
    );
  });
}
