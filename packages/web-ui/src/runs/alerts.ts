import { oneLine, type RunInfo } from "@pi2/client";
import { attempt } from "../base/helpers.ts";
import { stateOf } from "./facts.ts";
import { isUnderWay } from "./run-watch.ts";

/** The origin's permission may have been given for something else, as in a page that embeds the chat. */
const WANTED = "pi2-notify";

/** Missing where the page comes over plain HTTP from another machine. */
export const canNotify = () => isSecureContext && "Notification" in globalThis && Notification.permission !== "denied";

export const notifies = () =>
  canNotify() && Notification.permission === "granted" && attempt(() => localStorage.getItem(WANTED)) === "yes";

export async function setNotifying(on: boolean): Promise<void> {
  const granted = on && (await Notification.requestPermission()) === "granted";
  attempt(() => localStorage.setItem(WANTED, granted ? "yes" : "no"));
}

/** Which runs wait for an answer, or have ended since the user last looked. */
export class RunAlerts {
  readonly #open: (run: string) => void;
  readonly #changed: (text: string) => void;
  #text = "";
  #known?: Map<string, RunInfo>;
  readonly #ended = new Set<string>();

  /** `open` is called for a click on a notification, and `changed` with such as `(2) Done: Fix the parser`, or "". */
  constructor(open: (run: string) => void, changed: (text: string) => void) {
    this.#open = open;
    this.#changed = changed;
  }

  /** Those that wait come first. */
  get runs(): RunInfo[] {
    const all = [...(this.#known?.values() ?? [])];
    return [
      ...all.filter(({ state }) => state === "waiting"),
      ...all.filter((run) => !isUnderWay(run) && this.#ended.has(run.id)),
    ];
  }

  update(runs: readonly RunInfo[]): void {
    const before = this.#known;
    this.#known = new Map(runs.map((run) => [run.id, run]));
    for (const run of before ? runs : []) {
      const was = before?.get(run.id);
      const asks = run.state === "waiting" && (was?.state !== "waiting" || was.reason !== run.reason);
      // A short one may begin and end between two looks. Whoever stops or discards a run knows that already.
      const ended = stateOf(run).tone !== "over" && !isUnderWay(run) && (!was || isUnderWay(was));
      if (ended) this.#ended.add(run.id);
      if (asks || ended) this.#notify(run);
    }
    this.#tell();
  }

  readonly seen = (): void => {
    this.#ended.clear();
    this.#tell();
  };

  #tell(): void {
    const [first, ...more] = this.runs;
    const text = first ? `(${more.length + 1}) ${stateOf(first).label}: ${oneLine(first.title, 60)}` : "";
    if (text === this.#text) return;
    this.#text = text;
    this.#changed(text);
  }

  #notify(run: RunInfo): void {
    if (!notifies()) return;
    const title = `${stateOf(run).label}: ${oneLine(run.title, 80)}`;
    // With the tag, several tabs make one notification. A phone's browser may throw.
    const options = { body: oneLine(run.reason ?? "", 200), tag: `pi2 ${run.id} ${run.updated_at}` };
    const shown = attempt(() => new Notification(title, options));
    shown?.addEventListener("click", () => {
      window.focus();
      this.#open(run.id);
      shown.close();
    });
  }
}
