import type { Frame, Size } from "./canvas.ts";
import type { Editor } from "./input/editor.ts";
import type { Scrollback } from "./scrollback.ts";
import { type Row, THEME } from "./style.ts";
import { hangingIndent } from "./text/rows.ts";

/** What an application puts around the input box, from the top. */
export interface Chrome {
  /** Above the transcript, for as long as both fit. It is not printed on leaving. */
  header?: readonly Row[];
  /** If there is no room for them all, the last ones are shown. */
  status?: readonly Row[];
  /** By default, a plain rule. */
  separator?: Row;
  preview?: readonly Row[];
  /** Shown in the box while it is empty. */
  placeholder?: string;
  footer?: Row;
}

const PROMPT: Row = [["› ", THEME.heading]];

/** When rows are short, the input box gets them first and the transcript last. */
export function layOut({ width, height }: Size, scrollback: Scrollback, editor: Editor, chrome: Chrome): Frame {
  const rule: Row = [["─".repeat(width), THEME.quiet]];
  const box = editor.view(Math.max(1, width - 3), Math.max(1, Math.floor(height / 3)));
  const typed = editor.text || !chrome.placeholder ? box.rows : [[[chrome.placeholder, THEME.quiet]] as Row];
  let room = height - typed.length;
  const take = (rows: readonly Row[] = [], most = room) => {
    const taken = rows.slice(0, Math.max(0, Math.min(most, room)));
    room -= taken.length;
    return taken;
  };
  const footer = take([chrome.footer ?? []]);
  const preview = take(chrome.preview);
  const separator = take([chrome.separator ?? rule]);
  const under = take([rule]);
  const status = take((chrome.status?.length ? chrome.status : [[]]).slice(-Math.ceil(room / 2)));

  const transcript = scrollback.view(width, room);
  if (chrome.header && chrome.header.length + transcript.length <= room) transcript.unshift(...chrome.header);
  while (transcript.length < room) transcript.push([]);
  const above = [...transcript, ...status, ...separator, ...preview];
  return {
    rows: [...above, ...hangingIndent(typed, PROMPT), ...under, ...footer],
    cursor: { x: box.caret.x + 2, y: above.length + box.caret.y },
  };
}
