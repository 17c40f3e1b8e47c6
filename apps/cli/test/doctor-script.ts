// The replies of a model that passes every check of `pi2 doctor --live`.
export const usage = (cacheRead) => ({ input: 100, output: 10, cacheRead });
export const CALL = {
  thinking: "That is 42.",
  calls: [{ name: "read_note", input: { number: 42 } }],
  usage: usage(900),
};
export const SOUND_MODEL = [
  { text: "Paris.", usage: usage(0) },
  CALL,
  { text: "It is marmalade.", usage: usage(900) },
  { text: "Green.", usage: usage(900) },
];
