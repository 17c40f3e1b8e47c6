export const KEY_HELP = [
  ["Enter", "Send. During a turn, the model reads it before its next step"],
  ["Tab", "Complete. During a turn, queue the draft for after it"],
  ["Shift+Enter, Alt+Enter", "A new line"],
  ["Esc", "Stop the turn"],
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

/** No plugin's shortcut gets these. A terminal sends the last three as Tab, Enter and Esc. */
export const OWN_KEYS = ["alt+up", ...[..."cdglozim["].map((key) => `ctrl+${key}`)];
