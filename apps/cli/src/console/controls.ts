import { MODES } from "@pi2/sdk";
import type { Input } from "@pi2/tui";
import { MAX_DRAFT_CHARS, MAX_UNFOLDED_CHARS } from "@pi2/tui/internal";
import { isQuit } from "../slash/table.ts";
import type { Completion } from "./completion.ts";
import type { Conversation, Parts } from "./conversation.ts";
import { editOutside } from "./outside-editor.ts";
import { inFull } from "./wording.ts";

/** What the keys do, beyond editing. The function that it returns is true for a key that it has dealt with. */
export function controls(parts: Parts, conversation: Conversation, completion: Completion, quit: () => void) {
  const { screen, session, status, transcript } = parts;
  const { editor } = screen;
  let yoloChosen = false;

  const done = (work: Promise<unknown>) => Boolean(work.catch(conversation.report));
  const stop = () => (session.busy || status.queued().length > 0) && done(conversation.takeBack("abort"));

  function send(queue: "steer" | "follow_up"): void {
    completion.forgetFiles();
    if (isQuit(editor.text)) quit();
    else conversation.submit(queue);
  }

  /** Passing through `yolo` would let a running turn do anything, so it is in the cycle only once it has been chosen. */
  function nextMode(): void {
    yoloChosen ||= status.mode === "yolo";
    const cycle = MODES.filter((mode) => mode !== "yolo" || yoloChosen);
    const mode = cycle[(cycle.indexOf(status.mode ?? "normal") + 1) % cycle.length] ?? "normal";
    status.mode = mode;
    done(session.execute({ type: "set_mode", mode }));
  }

  /** False leaves the key to the editor. */
  const KEYS: Record<string, (() => unknown) | undefined> = {
    enter: () => send("steer"),
    tab: () => session.busy && send("follow_up"),
    "shift+tab": nextMode,
    escape: () => stop() || screen.scrollback.follow(),
    "ctrl+c"() {
      screen.history.rewind();
      if (editor.text) editor.value = "";
      else if (!stop()) status.hint("To leave: Ctrl-D or /quit");
    },
    "ctrl+d": () => !editor.text && quit(),
    "ctrl+o"() {
      if (!editor.folded) transcript.expanded = !transcript.expanded;
      else if (!editor.unfold())
        status.hint(`Over ${inFull(MAX_UNFOLDED_CHARS)} characters: Ctrl-G opens it in your editor`);
    },
    "ctrl+g": () =>
      done(
        screen.lend(async () => {
          editor.value = await editOutside(editor.value);
        }),
      ),
    up: () => !editor.text && status.queued().length > 0 && done(conversation.takeBack("take_back")),
    "alt+up": () => done(conversation.takeBack("take_back")),
  };

  return (input: Input): boolean => {
    if (input.type === "overflow")
      conversation.report(
        `A draft holds at most ${inFull(MAX_DRAFT_CHARS)} characters, so that paste was left out. Save it to a file, and name the file.`,
      );
    if (input.type !== "key") return false;
    if (completion.handle(input.key)) return true;
    const own = KEYS[input.key];
    return own
      ? own() !== false
      : conversation.shortcuts.includes(input.key) && done(conversation.runShortcut(input.key));
  };
}
