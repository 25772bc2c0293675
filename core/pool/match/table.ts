import type { Expr } from '../../classad/ast.ts';
import type { Ad } from '../../classad/classad.ts';
import { oncePer } from '../../remember.ts';
import { changesWhenEmpty, whenEmpty } from './slot.ts';
import type { Snapshot } from './snapshot.ts';

/** The slots as they are, or as they would be with no job on them. */
export type View = 'now' | 'empty';

/** One attribute in one view. Slots with the same code have the same expression. */
export interface Field {
  /** By `slot.index`. */
  codes: Uint32Array;
  /** By code, and each is some slot's. Absent where every slot simply has a code of its own. */
  expressions?: (Expr | undefined)[];
}

/** Each GPU is an attribute of its own, so a pool can have thousands that only a slot or two have. */
const RARE_FIELDS_INDEXED = 32;
const RARE_SHARE = 1 / 500;

/** One view of a snapshot by attribute. A field is laid out when it is first asked for. */
export class SlotTable {
  /** By `slot.index`. */
  readonly ads: readonly Ad[];
  readonly #snapshot: Snapshot;
  readonly #now: SlotTable | undefined;
  readonly #fields = new Map<string, Field>();
  #rareFields = 0;
  #unshared: Field | undefined;

  /** With `now`, this is the empty view, which shares with it every field that emptying leaves alone. */
  constructor(snapshot: Snapshot, now?: SlotTable) {
    this.ads = now ? snapshot.slots.map(whenEmpty) : snapshot.slots;
    this.#snapshot = snapshot;
    this.#now = now;
  }

  /** The field in which no two slots are alike. */
  get unshared(): Field {
    return (this.#unshared ??= { codes: Uint32Array.from(this.ads.keys()) });
  }

  /** Undefined when no slot has the attribute. */
  field(key: string): Field | undefined {
    const known = this.#fields.get(key);
    if (known) return known;
    const { columns } = this.#snapshot;
    if (this.#now && !changesWhenEmpty(key, columns)) return this.#now.field(key);
    const column = columns.get(key);
    if (!this.#now && !column) return undefined;
    const isRare = !this.#now && column!.filled < this.ads.length * RARE_SHARE;
    const field = isRare && ++this.#rareFields > RARE_FIELDS_INDEXED ? this.unshared : this.#layOut(key);
    this.#fields.set(key, field);
    return field;
  }

  /** One ad for each distinct constant that the attribute has, and every ad where it has to be worked out. */
  *differingIn(key: string): Iterable<Ad> {
    const field = this.field(key);
    if (!field) return;
    const seen = new Uint8Array(this.ads.length);
    for (let index = 0; index < this.ads.length; index++) {
      const code = field.codes[index]!;
      if (seen[code]) continue;
      if ((field.expressions?.[code]?.kind ?? 'literal') === 'literal') seen[code] = 1;
      yield this.ads[index]!;
    }
  }

  #layOut(key: string): Field {
    const { ads } = this;
    const codes = new Uint32Array(ads.length);
    const codeOf = new Map<Expr | undefined, number>();
    for (let index = 0; index < ads.length; index++) {
      const expr = ads[index]!.get(key);
      let code = codeOf.get(expr);
      if (code === undefined) codeOf.set(expr, (code = codeOf.size));
      codes[index] = code;
    }
    const expressions = [...codeOf.keys()];
    const now = this.#now?.field(key);
    const isSame =
      now?.expressions && codes.every((code, index) => expressions[code] === now.expressions![now.codes[index]!]);
    return isSame ? now : { codes, expressions };
  }
}

export const tableOf: (snapshot: Snapshot, view: View) => SlotTable = oncePer(
  (snapshot: Snapshot, view: View) => new SlotTable(snapshot, view === 'empty' ? tableOf(snapshot, 'now') : undefined),
);
