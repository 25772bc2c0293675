// Several rules, and the file's own conditions, share each policy command: a term each, joined by `||`.
import type { Expr } from '../../classad/ast.ts';
import { holdsMacro, joinParts, readExpression } from '../../classad/expression-text.ts';
import { disjuncts, withoutParentheses } from '../../classad/shape.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue } from '../../submit/edit.ts';
import { textAt } from '../../text.ts';

export type Commands = Record<string, string | undefined>;

export interface Term {
  text: string;
  /** Undefined where it has a macro or does not parse. */
  expr: Expr | undefined;
}

export function termsOf(doc: SubmitDocument, command: string): Term[] {
  const source = readExpression(commandValue(doc, command) ?? '');
  if ('problem' in source) return [{ text: source.text, expr: undefined }];
  return disjuncts(source.root).map((expr) => ({
    text: textAt(source, expr),
    expr: holdsMacro(source, expr) ? undefined : expr,
  }));
}

export const anyOf = (texts: readonly string[]): string | undefined => joinParts(texts, '||') || undefined;

/** A term that is left alone no longer needs its parentheses. */
export function rejoin(texts: readonly string[]): string | undefined {
  const source = readExpression(anyOf(texts) ?? '');
  return 'problem' in source ? source.text : source.root && textAt(source, withoutParentheses(source.root));
}

export const allOf = (...texts: string[]): string => joinParts(texts, '&&');

/** One way to be held. Its reason and subcode are expressions. */
export interface HoldCase {
  condition: string;
  reason: string;
  subcode: string;
}

export const REASON_START = 'By your rule: ';

type Label = 'reason' | 'subcode';

/** What is left of a reason or subcode once the cases of these holds are taken off its front. */
export function ownLabel(text: string | undefined, label: Label, holds: readonly HoldCase[]): string | undefined {
  const source = readExpression(text ?? '');
  if ('problem' in source) return text;
  const isFromRule = (expr: Expr): boolean =>
    label === 'reason'
      ? textAt(source, expr)
          .replace(/^strcat\(/, '')
          .startsWith(`"${REASON_START}`)
      : holds.some(({ subcode }) => subcode === textAt(source, expr));
  for (let rest = source.root; rest && !isFromRule(rest);) {
    const call = withoutParentheses(rest);
    const isCase = call.kind === 'call' && call.key === 'ifthenelse' && call.args.length === 3;
    if (!isCase || !isFromRule(call.args[1]!)) return textAt(source, rest);
    rest = call.args[2];
  }
  return undefined;
}

/** The first hold that applies gives the value. Without `otherwise`, one of them must apply. */
export function labelText(label: Label, holds: readonly HoldCase[], otherwise: string | undefined): string | undefined {
  if (otherwise === 'undefined' && holds.length === 0) return undefined;
  return holds.reduceRight<string | undefined>(
    (rest, hold) =>
      rest === undefined || rest === hold[label]
        ? hold[label]
        : `ifThenElse(${hold.condition}, ${hold[label]}, ${rest})`,
    otherwise,
  );
}
