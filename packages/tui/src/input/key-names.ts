/** By the last character of a CSI or SS3 sequence. */
export const BY_FINAL: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
  M: "enter",
  Z: "shift+tab",
  P: "f1",
  Q: "f2",
  R: "f3",
  S: "f4",
  // rxvt
  c: "ctrl+right",
  d: "ctrl+left",
};

/** By the number in `CSI n ~`. */
export const BY_NUMBER: Record<string, string> = {
  1: "home",
  2: "insert",
  3: "delete",
  4: "end",
  5: "pageup",
  6: "pagedown",
  7: "home",
  8: "end",
  11: "f1",
  12: "f2",
  13: "f3",
  14: "f4",
  15: "f5",
  17: "f6",
  18: "f7",
  19: "f8",
  20: "f9",
  21: "f10",
  23: "f11",
  24: "f12",
};

/** By code point, as the kitty protocol and modifyOtherKeys give it. The high ones are kitty's keypad. */
export const BY_CODE: Record<number, string> = {
  8: "backspace",
  9: "tab",
  13: "enter",
  27: "escape",
  127: "backspace",
  57414: "enter",
  57417: "left",
  57418: "right",
  57419: "up",
  57420: "down",
  57421: "pageup",
  57422: "pagedown",
  57423: "home",
  57424: "end",
  57425: "insert",
  57426: "delete",
};

/** The keys of kitty's keypad that type a character. */
export const KEYPAD_TEXT: Record<number, string | undefined> = {
  ...Object.fromEntries([..."0123456789./*-+"].map((text, index) => [57399 + index, text])),
  57415: "=",
  57416: ",",
};

/** By the button in a mouse report, without its modifiers. */
export const BY_BUTTON: Record<number, string> = { 64: "wheelup", 65: "wheeldown" };

/** Without the kitty protocol, Ctrl with these sends the byte of a key in `BY_CODE`: Ctrl-I is Tab. */
export const DISGUISED_KEYS = Object.keys(BY_CODE)
  .map(Number)
  .filter((code) => code < 32)
  .map((code) => `ctrl+${String.fromCharCode(code + 64).toLowerCase()}`);
