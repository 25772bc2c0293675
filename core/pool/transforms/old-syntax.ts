import type { Expr } from '../../classad/ast.ts';
import { ClassAd } from '../../classad/classad.ts';
import { evaluate } from '../../classad/evaluation/evaluate.ts';
import { parseExpression, tryParseExpression } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { references } from '../../classad/references.ts';
import { applyEdits, type Range } from '../../text.ts';

/** Attributes written out within one expression. It ends a circle, and a rule that doubles at each step. */
const MOST_INLINED = 200;

/** The outermost `[ ]` blocks. The scheduler reads the first, and nothing after it. */
export function blocksIn(text: string): Range[] {
  const blocks: Range[] = [];
  let depth = 0;
  let from = 0;
  for (const { 0: token, index } of text.matchAll(
    /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|\/\*[^]*?\*\/|\/\/.*|[[\]]/g,
  )) {
    if (token === '[' && depth++ === 0) from = index;
    if (token === ']' && depth > 0 && --depth === 0) blocks.push({ from, to: index + 1 });
  }
  return blocks;
}

/** Writes out the block's own attributes. `TARGET.` meant the job, so it becomes `job` where that is given. */
function inlined(expr: Expr, block: ClassAd, job: string, budget = { left: MOST_INLINED }): string {
  const text = printExpression(expr);
  const printed = tryParseExpression(text);
  if (!printed) return text;
  const edits = references(printed).flatMap(({ name, written, scope, range }) => {
    if (scope === 'target') return { ...range, insert: job + written };
    const own = block.get(name);
    if (!own || budget.left-- <= 0) return [];
    const insert = inlined(own, block, job, budget);
    return { ...range, insert: own.kind === 'literal' ? insert : `(${insert})` };
  });
  return applyEdits(text, edits);
}

/**
 * The lines that the scheduler turns an old `[ ]` transform into, or why it can't be read. The order written is lost:
 * copies come first, then deletions, sets and evaluated sets, each by name.
 */
export function fromOldSyntax(text: string, version?: string): { lines: string[] } | { fault: string } {
  const parsed = parseExpression(text.slice(0, blocksIn(text)[0]?.to), { syntax: 'new', version });
  if (!parsed.ok) return { fault: parsed.message };
  if (parsed.expr.kind !== 'record') return { fault: 'Write one [ ] block.' };
  const block = new ClassAd({}, version);
  for (const { name, value } of parsed.expr.fields) block.set(name, value);

  const groups: Record<string, string[]> = {
    requirements: [],
    macro: [],
    copy_: [],
    delete_: [],
    set_: [],
    eval_set_: [],
  };
  for (const name of block.names().sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1))) {
    const key = name.toLowerCase();
    const expr = block.get(key)!;
    const prefix = /^(?:copy|delete|set|eval_set)_/.exec(key)?.[0];
    const line = lineFor(prefix, name.slice(prefix?.length), expr, block);
    if (line) groups[prefix ?? (key === 'requirements' ? key : 'macro')]!.push(line);
  }
  return { lines: Object.values(groups).flat() };
}

function lineFor(prefix: string | undefined, name: string, expr: Expr, block: ClassAd): string | undefined {
  switch (prefix ?? name.toLowerCase()) {
    case 'copy_': {
      const to = evaluate(expr, { my: block });
      return typeof to === 'string' ? `COPY ${name} ${to}` : undefined;
    }
    case 'delete_':
      return `DELETE ${name}`;
    case 'set_':
      return `SET ${name} ${printExpression(expr)}`;
    case 'eval_set_': {
      const usesOwn = references(expr).some((each) => each.scope !== 'target' && block.has(each.name));
      return `EVALSET ${name} ${usesOwn ? inlined(expr, block, 'MY.') : printExpression(expr)}`;
    }
    case 'requirements':
      return `REQUIREMENTS ${inlined(expr, block, '')}`;
    case 'name':
    case 'targetuniverse':
      return undefined;
    default:
      return `${name} = ${expr.kind === 'literal' && typeof expr.value === 'string' ? expr.value : printExpression(expr)}`;
  }
}

export const OLD_SYNTAX_ENDS = '25.8';
