// Pages through a deck and looks things up in it.
import type { Alike, DeckPage, DeckSource } from '../../../core/api/vary.ts';
import { NEIGHBOURS } from '../../../core/forms/decks/fields.ts';
import type { DeckEdit, TemplateRecord } from '../../../core/forms/decks/kept.ts';
import { piecesOf } from '../../../core/forms/decks/pieces.ts';
import { findMacros } from '../../../core/submit/decks/fills.ts';
import { DeckFile, linesIn } from './deck-file.ts';
import { recordAt, untied } from './templates.ts';

/** docs/decks.md states these. */
const LONGEST_SHOWN = 10_000;
const MOST_ALIKE = 100;
const MOST_LINES_TRIED = 5000;
const MOST_MACROS = 5000;

/** Those whose ties have all been found in their places. */
const verified = new WeakSet<DeckFile>();

export class DeckReader {
  readonly #file: DeckFile;
  readonly #held: TemplateRecord['changes'];
  readonly #tiedLines: Set<number>;

  private constructor(file: DeckFile, held: TemplateRecord['changes']) {
    this.#file = file;
    this.#held = held;
    this.#tiedLines = new Set(held.map(({ line }) => line));
  }

  static async of({ path, isKept }: DeckSource): Promise<DeckReader> {
    const file = await DeckFile.at(path);
    const reader = new DeckReader(file, (isKept && (await recordAt(path))?.changes) || []);
    if (isKept && !verified.has(file)) {
      for (const line of reader.#tiedLines) reader.#shown((await file.lines(line, 1))[0] ?? '', line);
      verified.add(file);
    }
    return reader;
  }

  #shown(text: string, line: number): string {
    const original = this.#tiedLines.has(line) ? untied(this.#file, text, line, this.#held) : text;
    return this.#file.shown(original.slice(0, LONGEST_SHOWN));
  }

  async page(first: number, count: number): Promise<DeckPage> {
    const lines = await this.#file.lines(first, count);
    return { lines: lines.map((text, index) => this.#shown(text, first + index)), total: this.#file.total };
  }

  /** Its lines from there on, a block at a time. A block whose bytes `mayHold` turns down is passed over. */
  async *blocks(first: number, mayHold: (text: string) => boolean): AsyncGenerator<{ first: number; lines: string[] }> {
    for await (const block of this.#file.blocks(first)) {
      if (!mayHold(block.text) && !this.#hasTie(block.line, block.text)) continue;
      yield { first: block.line, lines: linesIn(block).map((text, index) => this.#shown(text, block.line + index)) };
    }
  }

  #hasTie(first: number, text: string): boolean {
    return this.#held.some(({ line, now }) => line >= first && text.includes(now));
  }

  async search(text: string, line: number, from: number): Promise<{ line: number; from: number } | null> {
    const letters = [...text].map((letter) => `\\u{${letter.codePointAt(0)!.toString(16)}}`);
    const pattern = new RegExp(letters.join('\\u200B*'), 'iu');
    const mayHold = (block: string): boolean => pattern.test(/[^ -~]/.test(text) ? this.#file.shown(block) : block);
    for await (const { first, lines } of this.blocks(line, mayHold)) {
      for (const [index, each] of lines.entries()) {
        const skipped = first + index === line ? from : 0;
        const at = each.slice(skipped).search(pattern);
        if (at >= 0) return { line: first + index, from: skipped + at };
      }
    }
    return line > 1 || from > 0 ? this.search(text, 1, 0) : null;
  }

  /** Undefined if it was stopped. */
  async alike(value: string, isStopped: () => boolean): Promise<Alike | undefined> {
    const places: Alike['places'] = [];
    let tried = 0;
    const mayHold = (block: string): boolean => isStopped() || /[^ -~]/.test(value) || block.includes(value);
    for await (const { first, lines } of this.blocks(1, mayHold)) {
      if (isStopped()) return undefined;
      const start = Math.max(1, first - NEIGHBOURS);
      const all = [...(await this.page(start, first - start)).lines, ...lines];
      for (let at = first - start; at < all.length; at++) {
        const text = all[at]!;
        if (!text.includes(value)) continue;
        if (++tried > MOST_LINES_TRIED || places.length >= MOST_ALIKE) return { places, isCut: true };
        const top = Math.max(0, at - NEIGHBOURS);
        const pieces = piecesOf({ lines: all.slice(top, at + NEIGHBOURS), index: at - top }, []);
        for (const piece of pieces)
          if (piece.kind === 'value' && piece.text.trim() === value) places.push({ line: start + at, piece, text });
      }
    }
    return { places, isCut: false };
  }

  async macros(): Promise<DeckEdit[]> {
    const found: DeckEdit[] = [];
    for await (const { first, lines } of this.blocks(1, (block) => findMacros(block).length > 0)) {
      for (const [index, each] of lines.entries())
        for (const { from, text } of findMacros(each)) found.push({ line: first + index, from, was: text, now: text });
      if (found.length >= MOST_MACROS) break;
    }
    return found;
  }
}
