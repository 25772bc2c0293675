import type { Expr } from '../../classad/ast.ts';
import { walk } from '../../classad/references.ts';
import { oncePer } from '../../remember.ts';
import type { Inputs, PassSetting } from './slot-pass.ts';

function labelOf(node: Expr): string {
  switch (node.kind) {
    case 'literal':
      if (typeof node.value === 'string' || typeof node.value === 'object') return JSON.stringify(node.value);
      return `${typeof node.value}:${Object.is(node.value, -0) ? '-0' : String(node.value)}`;
    case 'reference':
      return `${node.scope ? 'of' : node.absolute ? 'root' : 'name'}${JSON.stringify(node.name)}`;
    case 'unary':
    case 'binary':
      return node.kind + node.operator;
    case 'call':
      return `${node.name}(${node.args.length}`;
    case 'list':
      return `{${node.items.length}`;
    case 'record':
      return JSON.stringify(node.fields.map(({ name }) => name));
    default:
      return node.kind;
  }
}

/** The same for two expressions only if they mean the same. Printing would round reals. */
const fingerprint = oncePer((expr: Expr): string => {
  const labels: string[] = [];
  walk(expr, (node) => void labels.push(labelOf(node)));
  return labels.join(' ');
});

export interface Answer<Result> {
  result: Result;
  inputs: Inputs;
  unknown: string | undefined;
}

function stillHolds({ jobAttributes, jobNames, fields, now }: Inputs, setting: PassSetting): boolean {
  if (now !== undefined && now !== setting.now) return false;
  for (const [key, was] of jobAttributes) {
    const is = setting.job.get(key);
    if (was && is ? fingerprint(was) !== fingerprint(is) : was !== is) return false;
  }
  for (const [key, field] of fields) if (setting.table.field(key) !== field) return false;
  return jobNames === undefined || jobNames === [...setting.job.names()].join();
}

/** For one clause: both views, for each of the last few values of a request. */
const ANSWERS_PER_CLAUSE = 8;

/** The answers for one snapshot. An answer stands while all that was read to get it is unchanged. */
export class ClauseCache<Result> {
  /** The least recently used first. */
  readonly #answers = new Map<string, Answer<Result>[]>();
  readonly #capacity: number;
  #size = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  answer(expr: Expr, setting: PassSetting, work: () => Answer<Result>): Answer<Result> {
    const key = `${setting.side} ${setting.version} ${fingerprint(expr)}`;
    const before = this.#answers.get(key) ?? [];
    const answer = before.find(({ inputs }) => stillHolds(inputs, setting)) ?? work();
    const after = [answer, ...before.filter((other) => other !== answer)].slice(0, ANSWERS_PER_CLAUSE);
    this.#answers.delete(key);
    this.#answers.set(key, after);
    this.#size += after.length - before.length;
    while (this.#size > this.#capacity) {
      const [oldest, { length }] = this.#answers.entries().next().value!;
      this.#answers.delete(oldest);
      this.#size -= length;
    }
    return answer;
  }
}
