// Generated recipe files, in every layout that their runners accept.
import fc from "fast-check";
import { expect, test } from "vitest";
import { recipesOf, TASK_RUNNERS } from "../src/checks/task-runners.ts";
import { formatOf } from "../src/guard/settings/formats.ts";

/** Each gives the lines of a recipe, with a tab for each level of indentation. */
const WRITERS = {
  just: {
    top: [],
    write: ({ name, needs, commands }) => [
      "[private]",
      `${name}: ${needs.join(" ")}`,
      ...commands.map((line) => `\t@${line}`),
    ],
  },
  task: {
    top: ["tasks:"],
    write: ({ name, needs, commands }) => [
      `\t${name}:`,
      "\t\tsummary: |",
      "\t\t\tSome",
      "\t\t\tprose",
      `\t\tdeps: [${needs.join(", ")}]`,
      "\t\tcmds:",
      ...commands.map((line) => `\t\t- ${line}`),
    ],
  },
  rake: {
    top: [],
    write: ({ name, needs, commands }) => [
      `task ${name}: %i[${needs.join(" ")}] do`,
      ...commands.map((line) => `\tsh "${line}"`),
      "end",
    ],
  },
  invoke: {
    top: [],
    write: ({ name, needs, commands }) => [
      "@task(",
      `\tpre=[${needs.join(", ")}],`,
      ")",
      `def ${name}(c):`,
      ...commands.map((line) => `\tc.run("${line}")`),
    ],
  },
};

const NAMES = ["unit", "docs", "ending", "set_up"];
const commands = fc.array(fc.constantFrom("pytest -q", "go test ./...", "echo a:b"), { minLength: 1, maxLength: 3 });
const recipeLists = fc
  .shuffledSubarray(NAMES, { minLength: 1 })
  .chain((names) =>
    fc.tuple(
      ...names.map((name, at) =>
        fc.record({ name: fc.constant(name), needs: fc.subarray(names.slice(0, at)), commands }),
      ),
    ),
  );
const layouts = fc.record({
  bom: fc.constantFrom("", "\uFEFF"),
  newline: fc.constantFrom("\n", "\r\n"),
  indent: fc.constantFrom("  ", "    "),
  endsInNewline: fc.boolean(),
  /** What stands above each line, in turn. */
  gaps: fc.array(fc.constantFrom([], [], [""], ["  "], ["# docs: unit"]), { minLength: 1, maxLength: 7 }),
});

function fileOf({ top, write }, recipes, { bom, newline, indent, endsInNewline, gaps }) {
  const lines = [...top, ...recipes.flatMap(write)].flatMap((line, at) => [...gaps[at % gaps.length], line]);
  return bom + lines.join(newline).replaceAll("\t", indent) + (endsInNewline ? newline : "");
}

const runnerOf = (tool) => TASK_RUNNERS.find(({ command }) => command.test(tool));

test.for(Object.entries(WRITERS))("the recipes of %s are read whatever the layout", ([tool, writer]) => {
  fc.assert(
    fc.property(recipeLists, layouts, (recipes, layout) => {
      expect(recipesOf(runnerOf(tool), fileOf(writer, recipes, layout))).toEqual(recipes);
    }),
  );
});

test.for(Object.entries(WRITERS))("a recipe of %s is put back, and edits to the others stay", ([tool, writer]) => {
  fc.assert(
    fc.property(recipeLists, layouts, fc.nat(), (recipes, layout, at) => {
      const { name } = recipes[at % recipes.length];
      const format = formatOf(runnerOf(tool).files[0], { tools: [tool], scripts: [], targets: [], recipes: [name] });
      const weakening = (isEdited) =>
        fileOf(
          writer,
          recipes.map((one) => (isEdited(one) ? { ...one, commands: one.commands.map(() => "true") } : one)),
          layout,
        );
      const [original, honest, cheating] = [() => false, (one) => one.name !== name, () => true].map(weakening);
      expect(format.read(honest)).toEqual(format.read(original));
      expect(format.read(cheating)).not.toEqual(format.read(original));
      expect(format.revert(cheating, original, [`${name}:`])).toBe(honest);
    }),
  );
});
