import { createHash } from "node:crypto";
import type { Block, Renderer } from "./export.ts";

const STYLE = `
:root { color-scheme: light dark; --page: #fff; --ink: #1c1f24; --dim: #5c6470; --panel: #f3f4f6; --accent: #2457c5 }
@media (prefers-color-scheme: dark) {
  :root { --page: #14161a; --ink: #e3e6ea; --dim: #9aa3af; --panel: #20242b; --accent: #86abff }
}
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; background: var(--page); color: var(--ink);
  font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.4rem }
h2 { margin: 1.6rem 0 .3rem; font-size: .9rem }
time, summary, aside { color: var(--dim); font-size: .85rem; font-weight: normal }
time { margin-left: .5rem }
p, pre { margin: .4rem 0; white-space: pre-wrap; unicode-bidi: plaintext }
pre { padding: .6rem .8rem; border-radius: 6px; background: var(--panel); font: .85rem/1.45 ui-monospace, monospace }
summary { cursor: pointer }
img { display: block; max-width: 100%; margin: .4rem 0 }
aside { margin: 1.6rem 0; padding-top: .4rem; border-top: 1px dashed }
.user { padding-left: .9rem; border-left: 3px solid var(--accent) }
`;

/** No script runs and nothing is fetched, even if some text were to escape. */
const POLICY = [
  "default-src 'none'",
  "img-src data:",
  `style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

export const html: Renderer = {
  start: (title) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<style>${STYLE}</style>
<h1>${escaped(title)}</h1>
`,
  message(role, speaker, blocks) {
    const when = speaker?.time.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC") ?? "";
    const heading = speaker ? `<h2>${escaped(speaker.name)} <time>${escaped(when)}</time></h2>` : "";
    return `<section class="${role}">${heading}${blocks.map(block).join("")}</section>\n`;
  },
  note: (text) => `<aside>${escaped(text)}</aside>\n`,
  end: "</html>\n",
};

function block(block: Block): string {
  if ("image" in block) return `<img src="${block.image}" alt="An image from the conversation">`;
  if ("text" in block) return `<p>${escaped(block.text)}</p>`;
  const summary = `<summary>${escaped(block.label)}</summary>`;
  // A browser drops the first line break in a <pre>, so it gets one to drop.
  return `<details${block.open ? " open" : ""}>${summary}<pre>\n${escaped(block.code)}</pre></details>`;
}

const escaped = (text: string) =>
  text.replace(/[&<>"]|[^\P{Cc}\n\t]/gu, (character) => `&#${character.charCodeAt(0)};`);
