// Command lines that start a shell which reads its commands from whoever types.

const SHELL = String.raw`(?:[\w./-]*/)?(?:(?:ba|da|z|k|c|tc|fi|a)?sh|"?\$\{?SHELL\}?"?|su|tmux|screen)`;
const OPTIONS = "(?: +--?[a-z]*)*";
const ANYWHERE = new RegExp(String.raw`(?:^|[\s;&|("'])${SHELL}${OPTIONS} *(?:$|[\n;&|)"'#]|\d?>)`);
const ALONE = /^\s*(?:exec )?(?:\/usr)?(?:\/bin\/)?(?:ba|da|z)?sh(?: +(?:-[eilsux]+|--norc|--noprofile|--login))*\s*$/;

/** As in `bash -i`, `cd app && sh` and `docker exec -it db bash`. */
export const isShell = (line: string) => ANYWHERE.test(line);

/** The line does nothing else. */
export const isOnlyShell = (line: string) => ALONE.test(line);
