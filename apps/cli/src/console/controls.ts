import { inFull, isQuit, rewind } from "@pi2/client";
import { MODES } from "@pi2/sdk";
import type { Input } from "@pi2/tui";
import { MAX_DRAFT_CHARS, MAX_UNFOLDED_CHARS, RESERVED_KEYS } from "@pi2/tui";
import type { Completion } from "./completion.ts";
import type { ConsoleContext, Conversation } from "./conversation.ts";
import { pasteClipboardImage, pasteImagePaths } from "./images.ts";
import { leaver } from "./leaving.ts";
import type { Draft } from "./outbox.ts";
import { editOutside } from "./outside-editor.ts";

interface KeyContext extends ConsoleContext {
  conversation: Conversation;
  completion: Completion;
  quit(): unknown;
  yoloChosen: boolean;
  /** When Esc was pressed with nothing to do, if that was the last key. */
  escapedAt?: number;
}

const SECOND_ESCAPE_MS = 1500;

/** What the keys do, beyond editing. False leaves the key to the editor. */
const KEYS: Record<string, ((context: KeyContext) => unknown) | undefined> = {
  enter: (context) => send(context, "steer"),
  tab: (context) => context.session.busy && send(context, "follow_up"),
  "shift+tab": nextMode,
  escape: (context) => stop(context) || escapeWhenIdle(context),
  "ctrl+c"(context) {
    const { editor, history } = context.screen;
    history.rewind();
    if (editor.text) editor.value = "";
    else if (!stop(context)) context.status.hint("To leave: Ctrl-D or /quit");
  },
  "ctrl+d": ({ screen, quit }) => !screen.editor.text && quit(),
  "ctrl+o"({ screen: { editor }, transcript, status }) {
    if (!editor.folded) transcript.expanded = !transcript.expanded;
    else if (!editor.unfold())
      status.hint(`Over ${inFull(MAX_UNFOLDED_CHARS)} characters: Ctrl-G opens it in your editor`);
  },
  "ctrl+g": ({ screen }) =>
    screen.lend(async () => {
      screen.editor.value = await editOutside(screen.editor.value);
    }),
  up: ({ screen, status, conversation }) =>
    !screen.editor.text && status.queued().length > 0 && conversation.takeBack("take_back"),
  "alt+up": ({ conversation }) => conversation.takeBack("take_back"),
};

/** For /help. */
export const KEY_HELP = [
  ["Enter", "Send. During a turn, the model reads it before its next step"],
  ["Tab", "Complete. During a turn, queue the draft for after it"],
  ["Shift+Enter, Alt+Enter", "A new line"],
  ["Esc", "Stop the turn"],
  ["Esc Esc", "Go back to before an earlier prompt, files too"],
  ["Ctrl-V", "Attach the image on the clipboard"],
  ["Ctrl-C", "Clear the draft, or else stop the turn"],
  ["Ctrl-D", "Leave, from an empty box"],
  ["Shift+Tab", "The next permission mode"],
  ["Ctrl-O", "Open a folded paste, or else expand and fold the transcript"],
  ["Up, Down, Ctrl-R", "Take back what is queued; go through the history; search it"],
  ["PageUp, PageDown", "Scroll, as the wheel does"],
  ["Ctrl-G", "Edit the draft in $EDITOR"],
  ["Ctrl-_", "Undo in the draft"],
  ["@path", "Attach a file or an image"],
  ["!command", "Run it yourself, and show the model its output"],
] as const;

/** No plugin's shortcut gets these. */
export const OWN_KEYS = [...Object.keys(KEYS), ...RESERVED_KEYS];

/** The handler returns true for a key that it has handled. */
export function inputHandler(
  shared: ConsoleContext,
  conversation: Conversation,
  completion: Completion,
  quit: () => void,
) {
  const context: KeyContext = {
    ...shared,
    conversation,
    completion,
    quit: shared.keepsJobs ? quit : leaver(shared.screen, shared.status, quit),
    yoloChosen: false,
  };

  return (input: Input): boolean => {
    if (input.type === "overflow")
      conversation.report(
        `A draft holds at most ${inFull(MAX_DRAFT_CHARS)} characters, so that paste was left out. Save it to a file, and name the file.`,
      );
    if (input.type !== "key" || input.key !== "escape") context.escapedAt = undefined;
    // Some terminals send an empty paste when the clipboard holds an image.
    if (input.type === "paste" && !input.text)
      pasteClipboardImage(shared.screen.editor).then(
        () => shared.screen.refresh(),
        () => {},
      );
    if (input.type === "paste") return pasteImagePaths(shared.screen.editor, input.text, shared.cwd);
    if (input.type !== "key") return false;
    if (completion.handle(input.key)) return true;
    const shortcut = conversation.shortcuts.includes(input.key) && (() => conversation.runShortcut(input.key));
    // A plugin may have had Ctrl-V first.
    const action = KEYS[input.key] ?? (shortcut || (input.key === "ctrl+v" && pasteImage));
    const result = action ? action(context) : false;
    if (result instanceof Promise) result.catch(conversation.report);
    return result !== false;
  };
}

function send({ screen, conversation, completion, quit }: KeyContext, queue: Draft["queue"]): void {
  completion.forgetFiles();
  if (isQuit(screen.editor.text)) {
    screen.editor.value = "";
    quit();
  } else conversation.submit(queue);
}

function escapeWhenIdle(context: KeyContext): unknown {
  const { screen, session, status, conversation, escapedAt = Number.NEGATIVE_INFINITY } = context;
  const isSecond = performance.now() - escapedAt < SECOND_ESCAPE_MS;
  const canRewind = screen.scrollback.following && !screen.editor.text && session.state.turns > 0;
  screen.scrollback.follow();
  context.escapedAt = canRewind && !isSecond ? performance.now() : undefined;
  if (canRewind) status.hint(isSecond ? "" : "Esc again rewinds", SECOND_ESCAPE_MS);
  return canRewind && isSecond ? conversation.runForKey(rewind) : true;
}

async function pasteImage({ screen, status }: KeyContext): Promise<void> {
  if (await pasteClipboardImage(screen.editor)) screen.refresh();
  else status.hint("The clipboard holds no image");
}

/** False if there is nothing to stop. */
function stop({ session, status, conversation }: KeyContext): boolean {
  const running = session.busy || status.queued().length > 0;
  if (running) conversation.takeBack("abort").catch(conversation.report);
  return running;
}

/** Passing through `yolo` would let a running turn do anything, so it is in the cycle only once it has been chosen. */
function nextMode(context: KeyContext): Promise<unknown> {
  const { status, session } = context;
  context.yoloChosen ||= status.mode === "yolo";
  const cycle = MODES.filter((mode) => mode !== "yolo" || context.yoloChosen);
  const mode = cycle[(cycle.indexOf(status.mode ?? "normal") + 1) % cycle.length] ?? "normal";
  status.mode = mode;
  return session.execute({ type: "set_mode", mode });
}
