import MiniSearch from "minisearch";
import { fold, matches, testFor, tokensOf, withoutAccents } from "./terms.ts";

/** A piece of the message `id` in the session at `path`. */
export interface Hit {
  path: string;
  id: string;
  time: string;
  text: string;
}

interface Term {
  text: string;
  isIn(folded: string): boolean;
  /** False once the list is full of pieces that outrank anything with only this term and commoner ones. */
  sought: boolean;
  /** While it was sought: the lines that went by, and the pieces that had it. */
  lines: number;
  pieces: number;
}

interface Candidate {
  hit: Hit;
  folded: string;
  terms: Term[];
  weight: number;
}

const KEPT = 500;
const ROUNDING = 1e-9;

const rarity = ({ lines, pieces }: Term) => Math.log(1 + lines / (1 + pieces));
const weightOf = (terms: Term[]) => terms.reduce((sum, term) => sum + rarity(term), 0);
const latestFirst = (a: Hit, b: Hit) => Number(a.time < b.time) - Number(a.time > b.time);

/**
 * Keeps only the pieces with the rarest terms, for the search library to rank. A full index would hold the text of
 * every session.
 */
export class Shortlist {
  readonly #terms: Term[];
  readonly #candidates: Candidate[] = [];

  constructor(terms: readonly string[]) {
    this.#terms = terms.map((text) => ({ text, isIn: testFor(text), sought: true, lines: 0, pieces: 0 }));
  }

  /** Whether a line is worth parsing. Only a `\u` escape can hide a term in JSON. */
  mayWant(json: string): boolean {
    const plain = withoutAccents(json).toLowerCase();
    for (const term of this.#terms) if (term.sought) term.lines++;
    return this.#terms.some(({ sought, text }) => sought && plain.includes(text)) || json.includes("\\u");
  }

  offer(hit: Hit): void {
    const folded = fold(hit.text);
    const terms = this.#terms.filter(({ isIn }) => isIn(folded));
    const sought = terms.filter((term) => term.sought);
    for (const term of sought) term.pieces++;
    if (sought.length > 0 && this.#candidates.push({ hit, folded, terms, weight: 0 }) >= 2 * KEPT) this.#prune();
  }

  /** The best first, and of equals the latest. */
  ranked(): Hit[] {
    this.#prune();
    const terms = this.#terms.map(({ text }) => text);
    // A token is indexed as the terms that it matches, lest a rare form of a common word count as a rare word.
    const processTerm = (token: string) => terms.filter((term) => matches(term, token));
    const index = new MiniSearch({ fields: ["folded"], tokenize: tokensOf, processTerm });
    index.addAll(this.#candidates.map(({ folded }, id) => ({ id, folded })));
    return index
      .search(terms.join(" "), { tokenize: () => terms, processTerm: (term) => term })
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .flatMap(({ id }) => this.#candidates[id]?.hit ?? []);
  }

  #prune(): void {
    const candidates = this.#candidates;
    for (const candidate of candidates) candidate.weight = weightOf(candidate.terms);
    candidates.sort((a, b) => b.weight - a.weight || latestFirst(a.hit, b.hit)).splice(KEPT);

    const toBeat = candidates[KEPT - 1]?.weight ?? 0;
    const rarestFirst = this.#terms.toSorted((a, b) => rarity(b) - rarity(a));
    for (const [rank, term] of rarestFirst.entries()) {
      // The rarest is always sought, since a piece that only equals the others may be later, or rank higher.
      term.sought = rank === 0 || weightOf(rarestFirst.slice(rank)) > toBeat + ROUNDING;
    }
  }
}
