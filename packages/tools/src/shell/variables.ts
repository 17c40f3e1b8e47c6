import type { Nature } from "./programs/finding.ts";

const HARMLESS =
  /^((CI|TZ|TERM|LANG|LC_\w+|COLUMNS|NO_COLOR|FORCE_COLOR|DEBUG|NODE_ENV|RUST_(LOG|BACKTRACE)|PYTHON(UNBUFFERED|DONTWRITEBYTECODE)|GIT_(AUTHOR|COMMITTER)_\w+|GIT_TERMINAL_PROMPT)=|(GIT_)?PAGER=(cat)?$|GIT_(SEQUENCE_)?EDITOR=(true|:)$|IFS=$)/;
/** What the shell acts on itself, or is likely to have exported already. */
const LIVE =
  /^(\w*PATH|\w*HOME|\w*_PROXY|\w*_proxy|IFS|ENV|BASH\w*|SHELL\w*|PS4|PWD|GLOBIGNORE|EXECIGNORE|RANDOM|OPTIND|HISTCMD|SECONDS|LD_\w+|XDG_\w+|NODE_\w+|EDITOR|VISUAL|PAGER|TMPDIR)\+?(=|$)/;

/** The nature of `NAME=value`, given to a program if `exported`, or else kept in the shell. */
export function assignmentNature(text: string, exported: boolean): Nature {
  if (HARMLESS.test(text)) return "read";
  if (text.startsWith("GIT_")) return "hook";
  return exported || LIVE.test(text) || !/^\w+\+?(=|$)/.test(text) ? "run" : "read";
}
