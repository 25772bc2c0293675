// Rules that are valid configuration, but that HTCondor can make no sense of.
import { parseExpression } from '../../classad/parse.ts';
import type { Settings } from '../settings.ts';
import { definesMacrosOf, type SiteRule } from './source.ts';

const expressions = /(?:^|\.)RANK$|^(?:SYSTEM_PERIODIC_(?:HOLD|RELEASE|REMOVE)|SUBMIT_REQUIREMENT_)(?!.*NAMES$)/i;

export const unreadableRule: SiteRule = {
  id: 'unreadable-rule',
  severity: 'error',
  step: 'text',
  description: 'A transform’s line, a limit, a submit requirement or a `RANK` that does not parse',
  *check({ settings, transforms }) {
    for (const { name, setting, ignored, statements } of transforms) {
      const unknown = statements.filter(({ verb }) => verb === 'unknown');
      for (const { range } of unknown) {
        const message = `The scheduler can’t read this line of ${name}. Start it with REQUIREMENTS, SET, DEFAULT, EVALSET, COPY, RENAME or DELETE.`;
        yield { message, range };
      }
      if (ignored?.cause === 'malformed' && !unknown.length) {
        yield { message: `${name}: ${ignored.reason}`, range: setting.nameRange };
      }
    }
    for (const { name, raw, value, valueRange } of settings.all().filter(({ name }) => expressions.test(name))) {
      if (!value || !definesMacrosOf(settings, raw)) continue;
      const parsed = parseExpression(value, { version: settings.version });
      if (!parsed.ok) yield { message: `${name} is not an expression. ${parsed.message}`, range: valueRange };
    }
  },
};
