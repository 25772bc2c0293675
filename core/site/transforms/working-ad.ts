import { literal, type Expr } from '../../classad/ast.ts';
import type { ClassAd } from '../../classad/classad.ts';
import { printExpression } from '../../classad/print.ts';
import type { AttributeChange } from './transform.ts';

/** The scheduler passes over a rule's edits to these without a word. */
export const keptByScheduler =
  /^(?:ProcId|TotalSubmitProcs|x509UserProxy(?:Subject|Email|VOName|FirstFQAN|FQAN)|AuthToken(?:Subject|Issuer|Groups|Id|Scopes))$/i;

export function isSame(a: ClassAd, b: ClassAd, name: string): boolean {
  if (a.text(name) === b.text(name)) return true;
  const [one, other] = [a, b].map((ad) => ad.get(name.toLowerCase()));
  return one !== undefined && other !== undefined && printExpression(one) === printExpression(other);
}

export function changesBetween(
  before: ClassAd,
  after: ClassAd,
  names: readonly string[] = after.names(),
): AttributeChange[] {
  return names
    .filter((name) => !isSame(before, after, name))
    .map((name) => ({ name, before: before.text(name), after: after.text(name)! }));
}

/** The scheduler's scratch copy of a job. Rules edit it, and only the attributes that it marks reach the queue. */
export class WorkingAd {
  /** What the rules see. */
  readonly ad: ClassAd;
  readonly #queued: ClassAd;
  readonly #cluster: ClassAd | undefined;
  readonly #own: Set<string>;
  readonly #marked = new Map<string, string>();

  /** Under late materialization, a job holds only the attributes in `own`, and the rest show through from `cluster`. */
  constructor(
    queued: ClassAd,
    added: Record<string, string>,
    cluster?: ClassAd,
    own: readonly string[] = queued.names(),
  ) {
    this.#queued = queued;
    this.#cluster = cluster;
    this.ad = queued.clone();
    for (const [name, text] of Object.entries(added)) if (!queued.has(name)) this.ad.setText(name, text);
    this.#own = new Set([...own, ...Object.keys(added)].map((name) => name.toLowerCase()));
  }

  /** The names that a /pattern/ is tried on. */
  ownNames(): string[] {
    return this.ad.names().filter((name) => this.#own.has(name.toLowerCase()));
  }

  markedNames(): string[] {
    return [...this.#marked.values()].filter((name) => !keptByScheduler.test(name));
  }

  set(name: string, expr: Expr): void {
    this.ad.set(name, expr);
    this.#own.add(name.toLowerCase());
    this.#mark(name);
  }

  delete(name: string): void {
    if (!this.ad.has(name)) return;
    this.hide(name);
    this.#mark(name);
  }

  /** Takes an attribute from later rules without marking it, as RENAME does. An inherited one can only be covered. */
  hide(name: string): void {
    if (this.#cluster?.has(name)) this.set(name, literal(undefined));
    else this.ad.delete(name);
  }

  /** The job as the queue would now hold it. */
  stored(): ClassAd {
    const stored = this.#queued.clone();
    for (const name of this.markedNames()) stored.set(name, this.ad.get(name.toLowerCase()) ?? literal(undefined));
    return stored;
  }

  #mark(name: string): void {
    if (!this.#marked.has(name.toLowerCase())) this.#marked.set(name.toLowerCase(), name);
  }
}
