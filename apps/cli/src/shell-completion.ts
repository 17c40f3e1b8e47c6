// Scripts that know the flags by heart, so that Tab never has to start pi2.
import { oneOf } from "@pi2/client";
import { builtInProfiles } from "@pi2/sdk/manage";
import { FLAGS } from "./flags.ts";
import { SUBCOMMAND_NAMES, SUBCOMMANDS } from "./subcommand-table.ts";

/** What may follow a word: one of these, a path, or anything. */
type Offer = readonly string[] | "folders" | "files" | undefined;

const NAME_A_PROVIDER = ["provider", "set-key", "rm-key", "login", "logout"];

function offerAfter(name: string, placeholder: string, choices?: readonly string[]): Offer {
  if (NAME_A_PROVIDER.includes(name)) return builtInProfiles();
  if (placeholder.includes("SUBCOMMAND")) return SUBCOMMAND_NAMES;
  if (placeholder === "DIR") return "folders";
  return /FILE|PATH|SPEC/.test(placeholder) ? "files" : choices;
}

const flags = Object.entries(FLAGS).map(([name, { short = "", value, choices, help }]) => ({
  words: [...[...short].map((letter) => `-${letter}`), `--${name}`],
  takesValue: value !== undefined,
  offer: value ? offerAfter(name, value, choices) : undefined,
  help,
}));

const subcommands = SUBCOMMAND_NAMES.map((name) => {
  const { argument, choices, help } = SUBCOMMANDS[name];
  const offer = argument ? offerAfter(name, argument, choices) : undefined;
  return { words: [name], takesValue: argument !== undefined, offer, help };
});

/** The arms of a `case` on the word before the cursor. */
const arms = (action: (offer: Offer) => string) =>
  [...flags, ...subcommands]
    .filter(({ takesValue }) => takesValue)
    .map(({ words, offer }) => `    ${words.join("|")}) ${action(offer)} ;;`)
    .join("\n");

const singleQuoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

function bash(): string {
  const reply = (how: string) => `COMPREPLY=($(compgen ${how} -- "$word"))`;
  const among = (words: readonly string[]) => reply(`-W '${words.join(" ")}'`);
  // Left to readline, which knows how to quote a path.
  const paths = { folders: "compopt -o dirnames", files: "compopt -o default" };
  return `_pi2() {
  local word=$2
  COMPREPLY=()
  case $3 in
${arms((offer) => (typeof offer === "string" ? paths[offer] : offer ? among(offer) : ":"))}
    *) if [[ $word == -* ]]; then ${among(flags.flatMap(({ words }) => words.slice(-1)))}; else ${among(SUBCOMMAND_NAMES)}; fi ;;
  esac
}
complete -F _pi2 pi2
`;
}

function zsh(): string {
  const paths = { folders: "_files -/", files: "_files" };
  const described = (entries: typeof flags) =>
    entries.map(({ words, help }) => `    ${singleQuoted(`${words.at(-1)}:${help}`)}`).join("\n");
  return `_pi2() {
  local -a flags=(
${described(flags)}
  ) subcommands=(
${described(subcommands)}
  )
  case $words[CURRENT-1] in
${arms((offer) => (typeof offer === "string" ? paths[offer] : offer ? `compadd ${offer.join(" ")}` : ":"))}
    *) if [[ $PREFIX == -* ]]; then _describe flag flags; else _describe subcommand subcommands; fi ;;
  esac
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _pi2 pi2
`;
}

function fish(): string {
  const paths = { folders: "-a '(__fish_complete_directories)'", files: "-F" };
  const offering = (offer: Offer) =>
    typeof offer === "string" ? paths[offer] : offer ? `-a '${offer.join(" ")}'` : "";
  const lines = [
    "-f",
    ...flags.map(({ words, takesValue, offer, help }) => {
      const names = words.map((word) => word.replace(/^--/, "-l ").replace(/^-(\w)$/, "-s $1")).join(" ");
      const value = takesValue ? `${offer === "files" ? "-r" : "-x"} ${offering(offer)}` : "";
      return `${names} ${value} -d ${singleQuoted(help)}`;
    }),
    ...subcommands.flatMap(({ words: [name], offer, help }) => [
      `-n 'not __fish_seen_subcommand_from ${SUBCOMMAND_NAMES.join(" ")}' -a ${name} -d ${singleQuoted(help)}`,
      ...(offer ? [`-n '__fish_seen_subcommand_from ${name}' ${offering(offer)}`] : []),
    ]),
  ];
  return lines.map((line) => `complete -c pi2 ${line}\n`).join("");
}

export function completionScript(shell: string): string {
  return { bash, zsh, fish }[oneOf("shell", shell, ["bash", "zsh", "fish"])]();
}
