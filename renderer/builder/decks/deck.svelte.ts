// The deck that is being varied: its lines in view, what is picked in it, and the changes that can be made to that.
import type { DeckSource } from '../../../core/api/vary.ts';
import { toFailure, type Failure } from '../../../core/errors.ts';
import { NEIGHBOURS } from '../../../core/forms/decks/fields.ts';
import {
  inOrder,
  ownTemplates,
  readKept,
  type DeckEdit,
  type KeptDeck,
  type Tie,
} from '../../../core/forms/decks/kept.ts';
import { pieceAt, piecesOf, type Piece } from '../../../core/forms/decks/pieces.ts';
import { pathValue } from '../../../core/forms/files.ts';
import { isAt } from '../../../core/forms/runs/varied-decks.ts';
import { fromLiteral } from '../../../core/submit/literal.ts';
import { resolve } from '../../../core/submit/paths.ts';
import { useJob } from '../../documents/job.svelte.ts';
import { userOf } from '../../documents/templates.ts';
import { analyst } from '../../state/analyst.svelte.ts';
import { perch } from '../../state/bridge.ts';
import { computer } from '../../state/computer.ts';
import { latestAnswer } from '../../state/latest.svelte.ts';
import { changeOwnTemplate } from '../runs/deck-uses.svelte.ts';

const PAGE = 200;

export interface Picked {
  line: number;
  piece: Piece;
}

export class OpenDeck {
  readonly #draft = useJob();
  /** The user's file: an original, or a template that they wrote. */
  readonly path: string = this.#draft.varying!;
  /** The current line, from 1. */
  line: number = $state(1);
  total: number = $state(0);
  failure: Failure | undefined = $state.raw();
  /** Rises when something else is picked, and not when the pick is adjusted. */
  picks: number = $state(0);
  /** Rises with each wish to be somewhere, so that a slow jump never takes the place of a later click. */
  moves = 0;
  /** Rises when the current line is reached from afar. */
  jumps: number = $state(0);
  /** The first line in view. */
  top: number = $state(1);
  #wanted: Picked | undefined = $state.raw();
  #page: { first: number; lines: string[] } | undefined = $state.raw();

  readonly #isAt = (written: string): boolean => isAt(this.#draft.home, written, this.path);
  readonly kept: KeptDeck | undefined = $derived(
    readKept(this.#draft.doc).find(({ original }) => this.#isAt(original)),
  );
  readonly isOwn: boolean = $derived(ownTemplates(this.#draft.doc).some(this.#isAt));
  readonly ties: Tie[] = $derived(this.kept?.ties ?? []);
  readonly #sourcePath = $derived(
    this.kept ? resolve(this.#draft.folder, this.kept.template, computer.platform) : this.path,
  );
  readonly source: DeckSource = $derived({ path: this.#sourcePath, isKept: this.#sourcePath !== this.path });
  readonly #written = latestAnswer(() => {
    void analyst.diskEpoch;
    return this.isOwn ? perch.macrosInDeck(this.source).catch(() => []) : [];
  });
  /** Every place that varies. */
  readonly changes: DeckEdit[] = $derived(inOrder([...this.ties, ...(this.#written.value ?? [])]));

  /** It follows a tie that is made, changed or undone in its place. */
  readonly picked: Picked | undefined = $derived.by(() => {
    const wanted = this.#wanted;
    const pieces = wanted && this.pieces(wanted.line);
    if (!wanted || !pieces) return wanted;
    const { from, to, macro } = wanted.piece;
    const varied = pieces.find((each) => each.macro && each.from < to && from < each.to);
    const piece = varied ?? (macro ? pieceAt(pieces, { from, to: from }) : wanted.piece);
    return piece && { line: wanted.line, piece };
  });

  constructor() {
    const first = $derived(Math.max(1, this.top - (this.top % (PAGE / 2)) - NEIGHBOURS));
    $effect(() => {
      void analyst.diskEpoch;
      let isLatest = true;
      const line = first;
      perch.readDeck({ ...this.source, line, count: PAGE + 2 * NEIGHBOURS }).then(
        ({ lines, total }) =>
          isLatest && ([this.#page, this.total, this.failure] = [{ first: line, lines }, total, undefined]),
        (error: unknown) => isLatest && (this.failure = toFailure(error)),
      );
      return () => (isLatest = false);
    });
  }

  #cut(lines: string[], index: number, line: number): Piece[] {
    const top = Math.max(0, index - NEIGHBOURS);
    const ties = this.ties.filter((tie) => tie.line === line);
    return piecesOf({ lines: lines.slice(top, index + NEIGHBOURS), index: index - top }, ties);
  }

  /** Undefined until the line has been read. */
  pieces(line: number): Piece[] | undefined {
    const { first = 0, lines = [] } = this.#page ?? {};
    return line - first in lines ? this.#cut(lines, line - first, line) : undefined;
  }

  pick(line: number, piece?: Piece): void {
    this.line = line;
    this.picks++;
    this.moves++;
    this.adjust(piece);
  }

  adjust(piece: Piece | undefined): void {
    this.#wanted = piece && { line: this.line, piece };
  }

  /** Goes to any line, and picks what stands in that column. */
  async show(wanted: number, from?: number): Promise<void> {
    const own = ++this.moves;
    const first = Math.max(1, wanted - NEIGHBOURS);
    const { lines, total } = await perch.readDeck({ ...this.source, line: first, count: 2 * NEIGHBOURS });
    if (own !== this.moves) return;
    const line = Math.max(1, Math.min(wanted, total));
    this.total = total;
    this.jumps++;
    const isThere = from !== undefined && line - first in lines;
    this.pick(line, isThere ? pieceAt(this.#cut(lines, line - first, line), { from, to: from }) : undefined);
  }

  /**
   * Puts other text in these places. It gives the job's decks as they must then be written, or undefined where the user
   * would rather not.
   */
  async withChanges(changes: DeckEdit[]): Promise<KeptDeck[] | undefined> {
    const draft = this.#draft;
    if (this.isOwn) return (await changeOwnTemplate(draft, this.path, changes)) ? readKept(draft.doc) : undefined;
    const isReplaced = ({ line, from, was }: Tie): boolean =>
      changes.some((each) => each.line === line && each.from < from + was.length && from < each.from + each.was.length);
    const ties = inOrder([
      ...this.ties.filter((tie) => !isReplaced(tie)),
      ...changes.filter(({ was, now }) => was !== now),
    ]);
    if (this.kept)
      return readKept(draft.doc).map((deck) => (deck.template === this.kept!.template ? { ...deck, ties } : deck));
    const original = fromLiteral(pathValue(draft.relative(this.path)));
    const deck = await perch.newTemplate({ study: userOf(draft), original, ties });
    return [...readKept(draft.doc), deck];
  }
}
