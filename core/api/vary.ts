import * as v from 'valibot';
import { count } from '../amounts.ts';
import type { DeckEdit, KeptDeck, Tie } from '../forms/decks/kept.ts';
import type { Piece } from '../forms/decks/pieces.ts';
import { takes, type Calls } from './call.ts';

const line = v.pipe(count, v.minValue(1));
const changes = v.array(v.object({ line, from: count, was: v.string(), now: v.string() }));
const deck = v.object({
  template: v.string(),
  original: v.string(),
  version: v.string(),
  keptOver: v.optional(v.string()),
  ties: changes,
});

/** A template that Perch keeps is read as its original was, without the ties. */
const source = { path: v.string(), isKept: v.boolean() };
export interface DeckSource {
  path: string;
  isKept: boolean;
}

/** The study that a template is for. `inUse` are the templates of the other open files, in full. */
const study = v.object({ folder: v.string(), file: v.optional(v.string()), inUse: v.array(v.string()) });
export type TemplateUser = v.InferOutput<typeof study>;

export interface DeckPage {
  /** With a character for each byte, or pair in UTF-16: what is left of a letter's bytes has no width. */
  lines: string[];
  total: number;
}

export interface Alike {
  places: { line: number; piece: Piece; text: string }[];
  /** There may be more. */
  isCut: boolean;
}

/** Decks of any size, and the templates made from them. */
export const varyApi = {
  readDeck: takes(v.object({ ...source, line, count: v.pipe(count, v.maxValue(1000)) })).gives<DeckPage>(),
  /** The first place from there on that has the text, in any letter case. It goes on from the top. */
  searchDeck: takes(v.object({ ...source, text: v.pipe(v.string(), v.nonEmpty()), line, from: count })).gives<{
    line: number;
    from: number;
  } | null>(),
  /** The places that hold this very value. */
  alikeInDeck: takes(v.object({ ...source, value: v.pipe(v.string(), v.nonEmpty()) })).gives<Alike>(),
  /** The macros that are written in it, as changes that change nothing. */
  macrosInDeck: takes(v.object(source)).gives<DeckEdit[]>(),
  /** Edits a template of the user's own. */
  changeDeck: takes(v.object({ path: v.string(), changes })).gives(),
  newTemplate: takes(v.object({ study, original: v.string(), ties: changes })).gives<KeptDeck>(),
  /**
   * Makes the template hold the deck's ties, and gives its path. One that another study uses too is copied first, if
   * `mayCopy`. With `copyFrom`, the folder that it is in now, it is always copied.
   */
  keepTemplate: takes(
    v.object({ study, deck, mayCopy: v.boolean(), copyFrom: v.optional(v.string()) }),
  ).gives<string>(),
  /** Finds the ties' places in the original as it is now. */
  carryTies: takes(v.object({ folder: v.string(), deck })).gives<{ ties: Tie[]; lost: Tie[] }>(),
};
export type VaryCalls = Calls<typeof varyApi>;
