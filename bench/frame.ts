// What a frame of the console costs as the history grows.

import { Canvas } from "../packages/tui/src/canvas.ts";
import { Editor } from "../packages/tui/src/index.ts";
import { layOut } from "../packages/tui/src/layout.ts";
import { Markdown } from "../packages/tui/src/markdown/markdown.ts";
import { Scrollback } from "../packages/tui/src/scrollback.ts";
import { interleaved, machine, report, timed } from "./support/measure.ts";

const SIZE = { width: 120, height: 40 };
const FRAMES = 500;
const tenLines = (n: number) =>
  `## Step ${n}\n\nIt calls **parse**, then \`render\` on each *row*.\n- one point\n- another\n\n\`\`\`ts\nconst a = ${n};\n\`\`\`\n\n`;
const REPLY = Array.from({ length: FRAMES }, (_, n) => tenLines(n)).join("");
const DELTAS = Array.from({ length: FRAMES }, (_, n) => REPLY.slice(60 * n, 60 * (n + 1)));

/** Milliseconds a frame while a reply streams below `lines` of history: earlier replies, or this very one. */
async function frame(lines: number, oneReply = false) {
  const [scrollback, editor, canvas] = [new Scrollback(), new Editor(), new Canvas({ colour: true })];
  const reply = new Markdown();
  for (let n = 0; n < lines / 10; n++) oneReply ? reply.append(tenLines(n)) : scrollback.add(new Markdown(tenLines(n)));
  scrollback.add(reply);
  const draw = () => canvas.paint(layOut(SIZE, scrollback, editor, {}), SIZE);
  // As if it had all been seen.
  scrollback.tail(SIZE.width, 2 * lines);
  draw();
  const ms = await timed(() => {
    for (const delta of DELTAS) {
      reply.append(delta);
      draw();
    }
  });
  return ms / FRAMES;
}

const ms = await interleaved(7, {
  short: () => frame(100),
  many: () => frame(100_000),
  one: () => frame(100_000, true),
});
console.log(machine());
report("A frame at 100 lines", ms.short * 1000, "µs");
report("At 100,000 lines in 10,000 replies, against that", (100 * ms.many) / ms.short, "%", 150);
report("At 100,000 lines in one reply, against that", (100 * ms.one) / ms.short, "%", 150);
