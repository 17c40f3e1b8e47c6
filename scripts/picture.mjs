// Draws the README's picture: the built pi2 at work on a terminal, with a scripted model.
// Usage: npm start -s -- --version && node scripts/picture.mjs [FILE.svg] [light]
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle, scratch } from "./bundle.mjs";
import { startOnTerminal } from "./virtual-terminal.mjs";

const [file = join(import.meta.dirname, "../docs/console.svg"), light] = process.argv.slice(2);
const [COLS, ROWS, CELL, LINE, MARGIN] = [96, 34, 8.4, 18, 16];
const [BACKGROUND, FOREGROUND] = light ? ["#ffffff", "#1f2328"] : ["#15181e", "#dde1e6"];

const home = scratch();
const cwd = join(home, "blog");
const FILES = {
  "slug.mjs": 'export function slug(title) {\n  return title.toLowerCase().replace(/[^a-z0-9]+/g, "-");\n}\n',
  "post.mjs": 'import { slug } from "./slug.mjs";\nexport const link = (post) => "/posts/" + slug(post.title);\n',
  "serve.mjs": "setInterval(() => {}, 1000);\n",
  "check.mjs": `import { slug } from "./slug.mjs";
for (const title of ["Crème brûlée!", "Hello, world"]) console.log(title, "->", slug(title));\n`,
  "../.config/pi2/config.yaml": "pricing: { qwen: { input: 0.2, output: 0.6 } }\n",
};
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(join(cwd, name, ".."), { recursive: true });
  writeFileSync(join(cwd, name), text);
}
execFileSync("git", ["init", "-qb", "fix-slugs"], { cwd });

const edit = {
  path: "slug.mjs",
  old_string: '  return title.toLowerCase().replace(/[^a-z0-9]+/g, "-");',
  new_string: `  const plain = title.normalize("NFD").replace(/\\p{M}/gu, "");
  return plain.toLowerCase().match(/[a-z0-9]+/g).join("-");`,
};
const answer = `**Accents were treated as separators.** \`slug\` now strips them first:

| Title | Before | After |
|---|---|---|
| Crème brûlée! | \`cr-me-br-l-e-\` | \`creme-brulee\` |

Old links need a redirect, so I will add`;
const call = (name, input) => ({ name, input });
const plan = (done) =>
  call("update_plan", {
    steps: ["Strip accents in slug()", "Redirect the old links"].map((step, index) => ({
      step,
      status: index < done ? "completed" : index === done ? "in_progress" : "pending",
    })),
  });
const { startServer } = await import(await bundle("packages/testkit/src/index.ts"));
const server = await startServer({
  script: [
    {
      calls: [
        call("grep", { pattern: "slug" }),
        ...["slug.mjs", "post.mjs"].map((path) => call("read_file", { path })),
      ],
    },
    { calls: [plan(0), call("edit_file", edit)] },
    { calls: [call("bash", { command: "node serve.mjs", background: true })] },
    { calls: [call("bash", { command: "node check.mjs" }), plan(1)] },
    { text: answer, chunk: 8, delayMs: 30, breakAfter: { frames: Math.ceil(answer.length / 8) + 1, how: "hang" } },
  ],
});
const flags = ["-e", server.url, "-m", "qwen3-coder", "--context-window", "32768", "--reasoning", "medium"];
const main = join(import.meta.dirname, "../apps/cli/dist/main.js");
const pi2 = startOnTerminal(process.execPath, [main, ...flags, "--mode", "auto"], {
  ...{ cols: COLS, rows: ROWS, cwd },
  env: { HOME: home, PATH: process.env.PATH, COLORTERM: "truecolor" },
});
// The emulator has no background of its own to report.
pi2.terminal.parser.registerOscHandler(11, () => !pi2.type(`\x1b]11;rgb:${BACKGROUND.match(/\w\w/g).join("/")}\x07`));
await pi2.shows("fix-slugs");
pi2.type("Titles with accents get broken slugs. Fix that.\r");
await pi2.shows("Accents were");
pi2.type("then add a test for it\t");
pi2.type("and check what happens to an empty title");
await pi2.shows("I will add");
writeFileSync(file, svgOf(pi2.terminal.buffer.active));
pi2.kill("SIGTERM");
await pi2.exited;
await server.close();

function colourOf(cell) {
  const index = cell.getFgColor();
  if (cell.isFgDefault()) return FOREGROUND;
  const level = (digit) => (digit ? 55 + 40 * digit : 0);
  const rgb =
    index >= 232
      ? Array(3).fill(8 + 10 * (index - 232))
      : [36, 6, 1].map((unit) => level(Math.floor((index - 16) / unit) % 6));
  return `rgb(${rgb})`;
}

/** A rectangle for each stretch of a row that has a background. */
function tintsOf(line, y) {
  const stretches = [];
  for (let x = 0; x < COLS; x++) {
    const cell = line.getCell(x);
    const fill = cell.isBgRGB() ? `#${cell.getBgColor().toString(16).padStart(6, "0")}` : undefined;
    if (x === 0 || stretches.at(-1).fill !== fill) stretches.push({ fill, x, cells: 0 });
    stretches.at(-1).cells++;
  }
  return stretches.flatMap(({ fill, x, cells }) =>
    fill
      ? `<rect x="${(MARGIN + x * CELL).toFixed(1)}" y="${MARGIN + y * LINE}" width="${(cells * CELL).toFixed(1)}" height="${LINE}" fill="${fill}" shape-rendering="crispEdges"/>`
      : [],
  );
}

function svgOf(buffer) {
  const texts = [];
  for (let y = 0; y < ROWS; y++) {
    texts.push(...tintsOf(buffer.getLine(y), y));
    const runs = [];
    for (let x = 0; x < COLS; x++) {
      const cell = buffer.getLine(y).getCell(x);
      const marks = [
        cell.isBold() && ' font-weight="bold"',
        cell.isItalic() && ' font-style="italic"',
        cell.isDim() && ' opacity=".55"',
      ];
      const style = `fill="${colourOf(cell)}"${marks.filter(Boolean).join("")}`;
      if (runs.at(-1)?.style !== style) runs.push({ style, cells: [] });
      if (cell.getChars().trim()) runs.at(-1).cells.push([(MARGIN + x * CELL).toFixed(1), cell.getChars()]);
    }
    // Each character has its own x, so that the grid holds in any font.
    for (const { style, cells } of runs.filter(({ cells }) => cells.length > 0)) {
      const text = cells.map(([, text]) => text.replace(/[<&>]/, (mark) => `&#${mark.charCodeAt(0)};`)).join("");
      texts.push(`<text x="${cells.map(([x]) => x).join(" ")}" y="${MARGIN + y * LINE + 14}" ${style}>${text}</text>`);
    }
  }
  const [width, height] = [Math.ceil(COLS * CELL + 2 * MARGIN), ROWS * LINE + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="14">
<title>The pi2 console</title>
<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>
<rect x="${(MARGIN + buffer.cursorX * CELL).toFixed(1)}" y="${MARGIN + buffer.cursorY * LINE + 1}" width="${CELL}" height="${LINE - 1}" fill="${FOREGROUND}"/>
${texts.join("\n")}
</svg>
`;
}
