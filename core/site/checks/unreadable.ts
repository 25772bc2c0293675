// Rules that are valid configuration, but that HTCondor can make no sense of.
import { parseExpression } from '../../classad/parse.ts';
import type { Settings } from '../settings.ts';
import { definesMacrosOf, type Finding, type WrittenTransform } from './source.ts';

const expressions = /(?:^|\.)RANK$|^(?:SYSTEM_PERIODIC_(?:HOLD|RELEASE|REMOVE)|SUBMIT_REQUIREMENT_)(?!.*NAMES$)/i;

export function* checkReadable(settings: Settings, transforms: readonly WrittenTransform[]): Generator<Finding> {
  const finding = { rule: 'unreadable-rule', severity: 'error' } as const;
  for (const { name, setting, ignored, statements } of transforms) {
    const unknown = statements.filter(({ verb }) => verb === 'unknown');
    for (const { range } of unknown) {
      const message = `The scheduler can’t read this line of ${name}. Start it with REQUIREMENTS, SET, DEFAULT, EVALSET, COPY, RENAME or DELETE.`;
      yield { ...finding, message, range };
    }
    if (ignored?.cause === 'malformed' && !unknown.length) {
      yield { ...finding, message: `${name}: ${ignored.reason}`, range: setting.nameRange };
    }
  }
  for (const { name, raw, value, valueRange } of settings.all().filter(({ name }) => expressions.test(name))) {
    if (!value || !definesMacrosOf(settings, raw)) continue;
    const parsed = parseExpression(value, { version: settings.version });
    if (!parsed.ok) yield { ...finding, message: `${name} is not an expression. ${parsed.message}`, range: valueRange };
  }
}
