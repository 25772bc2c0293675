// Reading a setting's text in place, so that a finding and its fix point at what the author wrote.
import type { Rule, TextFinding } from '../../checks/rule.ts';
import type { Expr } from '../../classad/ast.ts';
import type { Syntax } from '../../classad/lexer.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import type { Setting, Settings } from '../../pool/settings.ts';
import { blocksIn } from '../../pool/transforms/old-syntax.ts';
import { readTransform } from '../../pool/transforms/read.ts';
import type { Transform } from '../../pool/transforms/transform.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import type { Edit, Range } from '../../text.ts';

/** A check of hand-written configuration. */
export type ConfigRule = Rule<{ doc: SubmitDocument; settings: Settings; transforms: WrittenTransform[] }, TextFinding>;

export const MACRO = /\$\w*\((?:[^()]|\([^()]*\))*\)/g;

/** The names of the `$(macros)` in a text, in lower case. */
export const macrosIn = (text: string): string[] => text.toLowerCase().match(/(?<=\$\()[\w.]+/g) ?? [];

/** False when the text depends on a macro, however indirectly, that only another file could define. */
export function definesMacrosOf(settings: Settings, text: string): boolean {
  const needed = new Set(macrosIn(text));
  for (const macro of needed) {
    const setting = settings.get(macro);
    if (!setting) return false;
    for (const inner of macrosIn(setting.raw)) needed.add(inner);
  }
  return true;
}

const spaces = (text: string): string => ' '.repeat(text.length);

export const settingText = ({ document }: Settings, { from, to }: Range): string => document.text.slice(from, to);

export const within = ({ from }: Range, inner: Range): Range => ({ from: from + inner.from, to: from + inner.to });

/** The text with its comment lines and continuation marks blanked, so that every offset still holds. */
export function bareText(settings: Settings, range: Range): string {
  return settingText(settings, range).replace(/^[ \t]*#.*|\\(?=[ \t\r]*\n)/gm, spaces);
}

/** The expression written there, with each macro standing as a name of underscores. Its ranges are `within` `range`. */
export function expressionAt(settings: Settings, range: Range, syntax: Syntax = 'old'): Expr | undefined {
  const text = bareText(settings, range).replace(MACRO, (macro) => '_'.repeat(macro.length));
  return tryParseExpression(text, { syntax, version: settings.version });
}

/** The outermost `[ ]` blocks of an old-syntax transform. */
export function blocksOf(settings: Settings, { valueRange }: Setting): Range[] {
  return blocksIn(bareText(settings, valueRange)).map((block) => within(valueRange, block));
}

export type WrittenTransform = Transform & { setting: Setting };

/** Every transform that the text defines: the listed ones in their order, then the rest. */
export function writtenTransforms(settings: Settings): WrittenTransform[] {
  const order = settings.list('JOB_TRANSFORM_NAMES').map((name) => name.toLowerCase());
  const place = (name: string): number => (order.indexOf(name.toLowerCase()) + 1 || order.length + 1) - 1;
  return settings
    .all()
    .flatMap((setting) => {
      const name = /^JOB_TRANSFORM_(?!NAMES$)(.+)/i.exec(setting.name)?.[1];
      return name ? [{ ...readTransform(settings, name), setting }] : [];
    })
    .sort((a, b) => place(a.name) - place(b.name));
}

/** Rewrites a setting as `@=end` blocks, one for each suffix to its name. */
export function asBlocks(settings: Settings, setting: Setting, blocks: { suffix: string; lines: string[] }[]): Edit {
  const { eol } = settings.document;
  const name = settingText(settings, setting.nameRange);
  const texts = blocks.map(({ suffix, lines }) =>
    [`${name}${suffix} @=end`, ...lines.map((line) => `  ${line}`), '@end'].join(eol),
  );
  return { ...setting.range, insert: texts.join(eol + eol) };
}

/** The comment lines in a stretch of text, which a rewrite keeps. */
export function commentsIn(settings: Settings, range: Range): string[] {
  return settingText(settings, range).match(/(?<=^[ \t]*)#.*/gm) ?? [];
}
