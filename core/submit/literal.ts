import type { Expr } from '../classad/ast.ts';
import { constantComparisonOf, type Comparison } from '../classad/comparison.ts';
import { quoteString } from '../classad/print.ts';
import { withoutParentheses } from '../classad/shape.ts';
import { opensMacro } from '../macro-syntax.ts';

/**
 * A value that macro expansion turns back into `text`, on one line. `$$(x)` reaches the job ad as it is.
 * NIL stands for any macro that is never defined.
 */
export function literal(text: string): string {
  return text
    .replace(/\$(\$?\w*)(\(?)/g, (whole, word: string, bracket: string) =>
      bracket && opensMacro(word) ? `$(DOLLAR)${word}(` : whole,
    )
    .replace(/^[ \t]/, '$$(NIL)$&')
    .replace(/[ \t\\]$/, '$&$$(NIL)');
}

/** Undoes `literal`. Other macros are left as they are. */
export function fromLiteral(value: string): string {
  return value.replace(/\$\$|\$\((DOLLAR|NIL)\)/gi, (whole, name?: string) =>
    name ? (name.toUpperCase() === 'NIL' ? '' : '$') : whole,
  );
}

export function stringText(text: string): string {
  return literal(quoteString(text));
}

/** What is not expressly the job's own attribute, against a constant whose text is as the user means it. */
export function machineComparisonOf(clause: Expr): Comparison | undefined {
  const found = withoutParentheses(clause).kind === 'unary' ? undefined : constantComparisonOf(clause);
  if (!found || found.attribute.scope === 'my') return undefined;
  return typeof found.value === 'string' ? { ...found, value: fromLiteral(found.value) } : found;
}
