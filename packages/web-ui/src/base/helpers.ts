// Small things that many templates use.
import { ref } from "lit/directives/ref.js";

/** Shows the characters that could hide or reorder part of a command. */
export function visible(text: string): string {
  return text.replace(/(?!\r\n|[\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
  });
}

let overflows: ResizeObserver | undefined;

function watchOverflow(element?: Element): void {
  overflows ??= new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const scrolls = target.scrollHeight > target.clientHeight || target.scrollWidth > target.clientWidth;
      if (scrolls) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  if (element) overflows.observe(element);
}

/** Makes a box a stop for Tab while it has something to scroll: `<pre ${scrollable()}>`. */
export const scrollable = (): unknown => ref(watchOverflow);

/** In an input method, Enter picks a word. */
export const isEnter = (event: KeyboardEvent) => event.key === "Enter" && !event.shiftKey && !event.isComposing;

export const typedIn = (event: Event) => (event.target as HTMLInputElement).value;

/** `randomUUID` is missing where the page comes over plain HTTP from another machine. */
export const randomId = () => (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0).toString(36);

/** Storage may be forbidden or full. Then a draft lasts as long as the page. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const newSessionId = () => `${new Date().toISOString().slice(0, 19).replaceAll(":", "-")}-${randomId()}`;
