import { ERROR, truthOf, type Value } from '../classad/value.ts';
import { Bitset } from './bitset.ts';

/** What a condition is for each slot. It is undefined for the slots in none of the sets. */
export interface Truths {
  yes: Bitset;
  no: Bitset;
  error: Bitset;
}

export function truthLabel(value: Value): number {
  const truth = truthOf(value);
  return truth === true ? 0 : truth === false ? 1 : truth === ERROR ? 2 : 3;
}

export function fromLabels(labels: Uint8Array): Truths {
  const [yes, no, error] = Bitset.split(labels, 4);
  return { yes: yes!, no: no!, error: error! };
}

export const not = ({ yes, no, error }: Truths): Truths => ({ yes: no, no: yes, error });

/** ClassAd's `&&`: the first false or error wins. The right side is not asked for if the left settles every slot. */
export function and(left: Truths, rightSide: () => Truths): Truths {
  const settled = left.no.or(left.error);
  if (settled.count() === settled.size) return left;
  const right = rightSide();
  return {
    yes: left.yes.and(right.yes),
    no: left.no.or(right.no.andNot(settled)),
    error: left.error.or(right.error.andNot(settled)),
  };
}

export const or = (left: Truths, rightSide: () => Truths): Truths => not(and(not(left), () => not(rightSide())));

/** Each part speaks for its own slots. */
export function pieceTogether(parts: { slots: Bitset; truths: Truths }[]): Truths {
  const gather = (set: keyof Truths): Bitset =>
    parts.map(({ slots, truths }) => truths[set].and(slots)).reduce((all, more) => all.or(more));
  return { yes: gather('yes'), no: gather('no'), error: gather('error') };
}
