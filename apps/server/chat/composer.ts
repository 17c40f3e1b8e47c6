import { button, h } from "./dom.ts";

/** The options of a message that is sent as a goal. */
export interface GoalOptions {
  until: string[];
  keep_green: boolean;
}

interface Actions {
  send(text: string, goalOptions?: GoalOptions): void;
  stop(): void;
}

/** Where a message, or a goal and its check, is written. */
export class Composer {
  readonly #text = h("textarea", { rows: 1, ariaLabel: "Message", enterKeyHint: "send" });
  readonly #check = h("input", { placeholder: "npm test", spellcheck: false, autocapitalize: "off" });
  readonly #until = h("label", "until", "Until this passes", this.#check);
  readonly #keepGreen = h("input", { type: "checkbox" });
  readonly #noProof = h("label", "keep-green", this.#keepGreen, "Keep green: a refactor or docs, with no new test");
  readonly #goal = button("quiet toggle", "Goal", () => this.#toggleGoal());
  readonly #send = h("button", { className: "primary", type: "submit" });
  readonly #stop: HTMLButtonElement;
  readonly element: HTMLFormElement;
  #isGoal = false;
  #busy = false;

  constructor({ send, stop }: Actions) {
    this.#stop = Object.assign(button("stop", "Stop", stop), { title: "Esc" });
    this.#goal.title = "Work on until a command passes";
    const keys = h("span", "hint keys", "Enter sends · Shift+Enter adds a line · /help");
    const actions = h("div", "actions", this.#goal, keys, this.#stop, this.#send);
    this.element = h("form", "composer", this.#text, this.#until, this.#noProof, actions);

    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      const [text, check] = [this.draft, this.#check.value.trim()];
      if (!text.trim()) return this.focus();
      if (this.#isGoal && !check) return this.#check.focus();
      send(text, this.#isGoal ? { until: [check], keep_green: this.#keepGreen.checked } : undefined);
      this.#isGoal = false;
      // The check usually suits the next goal too. Keep-green must be chosen each time.
      this.#keepGreen.checked = false;
      this.draft = "";
      this.focus();
    });
    this.#text.addEventListener("input", () => this.#draw());
    this.#text.addEventListener("keydown", (event) => {
      // In an input method, Enter picks a word.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.element.requestSubmit();
    });
    this.#draw();
  }

  get draft(): string {
    return this.#text.value;
  }

  set draft(text: string) {
    this.#text.value = text;
    this.#draw();
  }

  set busy(busy: boolean) {
    if (busy === this.#busy) return;
    const stopHadFocus = this.#stop.matches(":focus");
    this.#busy = busy;
    this.#isGoal &&= !busy;
    this.#draw();
    if (stopHadFocus) this.focus();
  }

  focus(): void {
    this.#text.focus({ preventScroll: true });
  }

  #toggleGoal(): void {
    this.#isGoal = !this.#isGoal;
    this.#draw();
    this.focus();
  }

  #draw(): void {
    const [placeholder, action] = this.#busy
      ? ["Add something for the next step", "Steer"]
      : this.#isGoal
        ? ["What should be done?", "Start"]
        : ["Ask pi2", "Send"];
    this.#text.placeholder = placeholder;
    this.#text.rows = Math.min(10, this.draft.split("\n").length);
    this.#send.textContent = action;
    this.#send.disabled = !this.draft.trim();
    this.#stop.hidden = !this.#busy;
    this.#goal.disabled = this.#busy;
    this.#goal.ariaPressed = String(this.#isGoal);
    this.#until.hidden = this.#noProof.hidden = !this.#isGoal;
  }
}
