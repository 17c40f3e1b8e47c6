// Formatters that both the libraries' messages and the front ends use. This entry runs in a browser too.
export { messageOf, UsageError } from "../usage-error.ts";
export { didYouMean, oneOf } from "./choices.ts";
export { afterWait, cachedShare, dollars, listed, oneLine, shortList, shownRule, table, tokens } from "./format.ts";
export { pathOfPatch, unquotedPath } from "./git-names.ts";
export { foldedPaths, linesByPath } from "./paths.ts";
