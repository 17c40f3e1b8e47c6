import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fc, scratch } from "#test-support";
import { SessionStore } from "../src/index.ts";
import { compacted, reopened, replied, said, saved, spent, textsOf } from "./harness.ts";

const turn = (text) => [said(text), spent(1), replied(text.toUpperCase())];
const costOf = (history) => history.reduce((sum, entry) => sum + (entry.cost ?? 0), 0);

describe.each([{ inMemory: false }, { inMemory: true }])("with %o", (options) => {
  function started(...entries) {
    const root = scratch();
    const store = new SessionStore(root, "/work/app");
    const { journal } = store.create(options);
    const add = (more) => more.map((entry) => journal.append(entry));
    add(entries.flat());
    return { root, store, journal, add };
  }

  test("a move starts a branch, and refunds nothing", async () => {
    const steered = [said("also", { steering: true }), said("hint", { injected: true })];
    const { root, journal, add } = started(turn("a"), turn("b"), steered);
    const [a, b] = await journal.points();
    expect((await journal.leftBehind(a.id)).map(({ content }) => content[0].text)).toEqual(["b", "B", "also", "hint"]);
    const history = await journal.moveTo(a.id);
    expect([textsOf(history), costOf(history)]).toEqual([["a", "A"], 2]);
    add(turn("c"));
    expect(await journal.points()).toMatchObject([
      { text: "a", turn: 1, parent: null, current: true },
      { text: "b", turn: 2, parent: a.id, current: false },
      { text: "c", turn: 2, parent: a.id, current: true },
    ]);
    expect(textsOf(await journal.moveTo(b.id))).toEqual(["a", "A", "b", "B", "also", "hint"]);
    expect(textsOf(await journal.moveTo(null))).toEqual([]);
    await expect(journal.moveTo("nowhere")).rejects.toThrow('no turn "nowhere"');
    journal.child().append(said("task"));
    expect(readdirSync(root)).toHaveLength(options.inMemory ? 0 : 1);
  });

  test("moving to before a compaction brings the messages back", async () => {
    const { journal } = started(turn("a"), turn("b"), compacted("summary"), turn("c"));
    expect(textsOf(await journal.moveTo((await journal.points())[0].id))).toEqual(["a", "A"]);
  });

  test("a fork has the whole tree, or the first turns of the branch", async () => {
    const { store, journal, add } = started(turn("a"), turn("left"));
    await journal.moveTo((await journal.points())[0].id);
    add([...turn("b"), ...turn("c")]);
    const whole = await store.fork(journal);
    expect([await whole.journal.points(), costOf(whole.history)]).toEqual([await journal.points(), 4]);
    expect(textsOf((await store.fork(journal, 2)).history)).toEqual(["a", "A", "b", "B"]);
    expect((await store.fork(journal, 0)).history).toEqual([]);
    await expect(store.fork(journal, 4)).rejects.toThrow("from 0 to 3");
    expect(await store.list()).toHaveLength(options.inMemory ? 0 : 3);
  });
});

test("after any mix of turns, moves and restarts, the file and the listing agree with a plain model", async () => {
  const step = fc.oneof(
    fc.record({ size: fc.constantFrom(1, 20_000, 70_000) }),
    fc.record({ to: fc.nat() }),
    fc.constant({}),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 14 }), async (steps) => {
      const { store, path } = saved(turn("start"));
      let { journal } = await store.open(path);
      const branches = [["start", "START"]];
      let current = branches[0];
      for (const { size, to } of steps) {
        if (size) {
          const text = `${branches.length}`.padEnd(size, "x");
          for (const entry of turn(text)) journal.append(entry);
          current = [...current, text, text.toUpperCase()];
          branches.push(current);
        } else if (to !== undefined) {
          current = branches[to % branches.length];
          await journal.moveTo((await journal.points())[to % branches.length].id);
        } else {
          journal.close();
          ({ journal } = await store.open(path));
        }
      }
      expect(await store.list()).toMatchObject([
        { title: "start", messages: current.length, cost_usd: branches.length },
      ]);
      journal.close();
      const { history, damaged } = await reopened(store, path);
      expect([textsOf(history), costOf(history), damaged]).toEqual([current, branches.length, []]);
    }),
    { numRuns: 30 },
  );
});
