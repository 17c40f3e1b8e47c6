// What /diff shows: a summary by file, and then each file's diff.
import { type FilePatch, patchTotals } from "@pi2/client";
import { type Block, block, clip, diffRows, type Highlighter, type Row, rowWidth, THEME, wrap } from "@pi2/tui";

const LETTERS = {
  added: ["A", THEME.good],
  changed: ["M", THEME.accent],
  deleted: ["D", THEME.bad],
} as const;
const BAR_CELLS = 20;

const counts = ({ added, removed }: Pick<FilePatch, "added" | "removed">): Row => [
  [`+${added}`, added ? THEME.good : THEME.quiet],
  [` −${removed}`, removed ? THEME.bad : THEME.quiet],
];

const padded = (row: Row, width: number): Row => [...row, [" ".repeat(Math.max(0, width - rowWidth(row)))]];

/** A path that is too long loses its first folders, since its end says more. */
function shortened(path: string, width: number): string {
  const parts = path.split("/");
  let short = path;
  while (rowWidth([[short]]) > width && parts.shift() !== undefined && parts.length > 0) short = `…/${parts.join("/")}`;
  return short;
}

export function summaryBlock(files: readonly FilePatch[]): Block {
  const { heading, ...totals } = patchTotals(files);
  const most = (size: (file: FilePatch) => number) => files.reduce((most, file) => Math.max(most, size(file)), 0);
  return block((width) => {
    const countCells = most((file) => rowWidth(counts(file)));
    const pathCells = Math.min(
      most(({ path }) => rowWidth([[path]])),
      width - countCells - 6,
    );
    const barCells = Math.min(BAR_CELLS, width - pathCells - countCells - 8);
    const scale = Math.min(1, barCells / (most(({ added, removed }) => added + removed) || 1));
    const bar = (lines: number) => (barCells < 5 || !lines ? "" : "■".repeat(Math.max(1, Math.floor(lines * scale))));
    const rows = files.map(
      (file): Row => [
        ["  "],
        LETTERS[file.change],
        [" "],
        ...padded(clip([[shortened(file.path, pathCells)]], pathCells), pathCells + 2),
        ...padded(counts(file), countCells + 1),
        [bar(file.added), THEME.good],
        [bar(file.removed), THEME.bad],
      ],
    );
    return [...wrap([[`${heading} `, THEME.strong], ...counts(totals)], width), ...rows];
  });
}

/** A block for each file, so that only those in view are laid out. */
export function fileBlock(file: FilePatch, highlighter: Highlighter): Block {
  const { path, change, patch } = file;
  const title: Row = [
    [path, THEME.strong],
    [change === "changed" ? " " : ` (${change}) `, THEME.quiet],
    ...counts(file),
  ];
  return block(
    (width) => [
      ...wrap(title, width),
      [["─".repeat(width), THEME.quiet]],
      ...(patch ? diffRows(patch, width, { highlighter, path }) : []),
    ],
    () => highlighter.version,
  );
}
