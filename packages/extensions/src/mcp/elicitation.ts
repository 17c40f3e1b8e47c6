// A server's request for input, put to the user as plain questions, which every front end can ask.
import type { ElicitRequestFormParams, ElicitRequestParams, ElicitResult } from "@modelcontextprotocol/client";
import { startOf } from "../limits.ts";
import { isSecure } from "./addresses.ts";
import type { ServerHost } from "./contract.ts";
import { choicesOf, type Field, fieldsOf, fits, parsed, ruleOf, shownValue } from "./form-fields.ts";

const MAX_MESSAGE_CHARS = 2000;
const MAX_LINE_CHARS = 200;
const MAX_URL_CHARS = 8000;
const MAX_FIELDS = 50;
const MAX_CHOICES = 1000;
/** A program that always gives the same wrong answer would otherwise be asked for ever. */
const MAX_QUESTIONS = 500;
const MAX_TRIES = 3;

const [ANSWER, CHANGE, SEND, ACCEPT, DECLINE] = ["Answer", "Change", "Send", "Accept", "Decline"];
const [DONE, EMPTY, OPEN] = ["Done", "Leave empty", "Open the page"];

/** The user closed a question without an answer, or it was withdrawn. */
class Dismissed extends Error {}

/** The end of each host's latest request, so that the questions of two forms are never mixed. */
const queues = new WeakMap<ServerHost, Promise<unknown>>();

export async function elicit(
  request: ElicitRequestParams,
  server: string,
  host: ServerHost,
  signal: AbortSignal,
): Promise<ElicitResult> {
  const dialog = new Dialog(server, request.message, host, signal);
  if (!host.user?.select) return dialog.refuse("nobody is there to answer");
  const result = Promise.resolve(queues.get(host))
    .then(() => (request.mode === "url" ? dialog.openPage(request.url) : dialog.fillIn(request.requestedSchema)))
    .catch((error: unknown): ElicitResult => {
      if (error instanceof Dismissed) return { action: "cancel" };
      throw error;
    });
  queues.set(
    host,
    result.catch(() => {}),
  );
  return result;
}

class Dialog {
  readonly #server: string;
  readonly #message: string;
  readonly #host: ServerHost;
  readonly #signal: AbortSignal;
  #asked = 0;

  constructor(server: string, message: string, host: ServerHost, signal: AbortSignal) {
    this.#server = server;
    this.#host = host;
    this.#signal = signal;
    this.#message = this.#text(message, MAX_MESSAGE_CHARS);
  }

  refuse(why: string): ElicitResult {
    this.#host.notify(`The MCP server "${this.#server}" asked "${this.#line(this.#message)}". Declined: ${why}.`);
    return { action: "decline" };
  }

  /** pi2 never fetches the page. The user sees its whole address first, with a host that cannot pass for another. */
  async openPage(address: string): Promise<ElicitResult> {
    const url = address.length <= MAX_URL_CHARS && URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !isSecure(url) || url.username || url.password)
      return this.refuse("what it wants opened is not a plain https address");
    const offer = `It wants you to open this page of ${url.host}:\n${url.href}`;
    if ((await this.#select(offer, [OPEN, DECLINE])) === DECLINE) return { action: "decline" };
    this.#host.user?.visit?.(url.href);
    const answer = await this.#select(`Finish on the page of ${url.host}, then choose ${DONE}.`, [DONE, DECLINE]);
    return { action: answer === DONE ? "accept" : "decline" };
  }

  async fillIn(schema: ElicitRequestFormParams["requestedSchema"]): Promise<ElicitResult> {
    const properties = Object.values(schema.properties);
    if (properties.length > MAX_FIELDS || properties.some((each) => (choicesOf(each)?.length ?? 0) > MAX_CHOICES))
      return this.refuse(`its form has over ${MAX_FIELDS} fields, or a field has over ${MAX_CHOICES} choices`);
    const fields = fieldsOf(schema, (text) => this.#line(text), [DECLINE, EMPTY]);
    if (!(await this.#agreesToSend(fields))) return { action: "decline" };
    const answered = fields.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]]));
    return { action: "accept", content: Object.fromEntries(answered) };
  }

  async #agreesToSend(fields: Field[]): Promise<boolean> {
    const [only] = fields;
    if (!only) return (await this.#select("", [ACCEPT, DECLINE])) === ACCEPT;
    // A form with a single choice needs no confirmation.
    if (fields.length === 1 && only.choices && only.schema.type !== "array")
      return (await this.#pickOne(only, [DECLINE])) !== DECLINE;
    for (let answered = false; ; answered = true) {
      const isComplete = fields.every(({ required, value }) => !required || value !== undefined);
      const lines = fields.map(
        (field) => `  ${field.label}: ${this.#line(shownValue(field)) || (field.required ? "(needed)" : "(empty)")}`,
      );
      const options = !isComplete ? [ANSWER] : answered ? [SEND, CHANGE] : [ANSWER, SEND];
      const choice = await this.#select(lines.join("\n"), [...options, DECLINE]);
      if (choice === SEND || choice === DECLINE) return choice === SEND;
      for (const field of fields) {
        if (!field.choices) await this.#type(field);
        else if (field.schema.type === "array") await this.#pickSeveral(field);
        else await this.#pickOne(field, field.required ? [] : [EMPTY]);
      }
    }
  }

  /** The present value comes first, where Enter takes it. Any of `others` empties the field. */
  async #pickOne(field: Field, others: string[]): Promise<string> {
    const { choices = [], value } = field;
    const labels = choices.toSorted((a, b) => +(b.value === value) - +(a.value === value)).map(({ label }) => label);
    const isFirst = value === undefined && others.includes(EMPTY);
    const answer = await this.#select(about(field), isFirst ? [...others, ...labels] : [...labels, ...others]);
    field.value = choices.find(({ label }) => label === answer)?.value;
    return answer;
  }

  async #pickSeveral(field: Field): Promise<void> {
    const { choices = [] } = field;
    const picked = new Set<unknown>([field.value ?? []].flat());
    for (;;) {
      const values = choices.flatMap(({ value }) => (picked.has(value) ? String(value) : []));
      const isLeftEmpty = values.length === 0 && !field.required && field.value === undefined;
      const labels = choices.map(({ label, value }) => `[${picked.has(value) ? "x" : " "}] ${label}`);
      const answer = await this.#select(about(field), isLeftEmpty || fits(field, values) ? [DONE, ...labels] : labels);
      if (answer === DONE) {
        field.value = isLeftEmpty ? undefined : values;
        return;
      }
      const { value } = choices[labels.indexOf(answer)] ?? {};
      if (!picked.delete(value)) picked.add(value);
    }
  }

  /** An empty answer leaves the field as it is. */
  async #type(field: Field): Promise<void> {
    const { user } = this.#host;
    const present = this.#line(shownValue(field));
    const hint = present ? `\nAn empty answer keeps: ${present}` : field.required ? "" : "\nIt may stay empty.";
    for (let tries = 0; user?.input && tries < MAX_TRIES; tries++) {
      const question = `${tries > 0 ? "That does not fit. " : ""}${about(field)}${hint}`;
      const text = (await this.#ask(question, async (prompt) => user.input?.(prompt, this.#signal))).trim();
      const value = text ? parsed(field, text) : field.value;
      if (text && value === undefined) continue;
      field.value = value;
      return;
    }
  }

  #select(question: string, options: string[]): Promise<string> {
    return this.#ask(question, async (prompt) => {
      const answer = await this.#host.user?.select?.(prompt, options, this.#signal);
      return options.find((option) => option === answer);
    });
  }

  /** Every question names the server, so that none can pass for pi2's own. */
  async #ask(question: string, ask: (prompt: string) => Promise<string | undefined>): Promise<string> {
    if (this.#signal.aborted || ++this.#asked > MAX_QUESTIONS) throw new Dismissed();
    const message = this.#asked === 1 ? this.#message : this.#line(this.#message);
    const answer = await ask(`The MCP server "${this.#server}" asks: ${message}\n${question}`.trim());
    if (answer === undefined || this.#signal.aborted) throw new Dismissed();
    return answer;
  }

  #line(text: string): string {
    return this.#text(text.replace(/\s+/g, " "), MAX_LINE_CHARS);
  }

  #text(raw: string, limit: number): string {
    // Control characters, and those that turn text around, could hide a part of the question.
    const text = this.#host
      .clean(raw)
      .replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, " ")
      .replace(/\n\s*\n/g, "\n")
      .trim();
    return text.length > limit ? `${startOf(text, limit)}…` : text;
  }
}

function about(field: Field): string {
  const rule = ruleOf(field);
  return `${field.label}${rule && ` (${rule})`}${field.description && `: ${field.description}`}`;
}
