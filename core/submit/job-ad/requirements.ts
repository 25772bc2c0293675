import { parseExpression } from '../../classad/parse.ts';
import { references } from '../../classad/references.ts';
import type { AdBuilder } from './ad-builder.ts';
import { abilityClauses, platformClauses, resourceClauses, transferClauses, type Mentions } from './clauses.ts';
import { gridTypeOf } from './values.ts';

/** One part of a job's Requirements, which is all of them joined by `&&`. */
export interface Clause {
  text: string;
  /** The file, the access point's settings, or condor_submit itself. */
  origin: 'user' | 'site' | 'appended';
  reason?: string;
  /** A sentence, where it reads a value that one of the pool's rules has set. */
  siteValue?: string;
}

function writtenClauses(builder: AdBuilder): Clause[] {
  const clauses: Clause[] = [];
  const own = builder.text('requirements');
  if (own !== undefined) {
    // condor_submit wraps the text first, so it takes `a) || (b`.
    if (!parseExpression(`(${own})`).ok) builder.checkExpression(own, 'requirements');
    clauses.push({ text: `(${own})`, origin: 'user' });
  }
  const universe = { 5: 'VANILLA', 13: 'VM' }[Number(builder.valueOf('JobUniverse'))];
  const site = (universe && builder.setting(`APPEND_REQ_${universe}`)) ?? builder.setting('APPEND_REQUIREMENTS');
  if (site)
    clauses.push({ text: `(${site})`, origin: 'site', reason: "The pool's administrator adds this to every job." });
  return clauses;
}

function mentionsIn(builder: AdBuilder, clauses: Clause[]): Mentions {
  const all = clauses.flatMap(({ text }) => {
    const parsed = parseExpression(text);
    return parsed.ok ? references(parsed.expr) : [];
  });
  if (builder.has('refusesCircularRequirements') && all.some(({ name }) => name === 'requirements')) {
    const message = 'The requirements refer to themselves. To add to an earlier line, write $(requirements).';
    builder.refuse('bad-expression', 'requirements', message);
  }
  // Even MY.Arch counts as a mention of the machine's Arch.
  const names = new Set(all.map(({ name }) => name));
  return (...wanted) => wanted.some((name) => names.has(name.toLowerCase()));
}

export function setRequirements(builder: AdBuilder): Clause[] {
  const forced = builder.text('MY.Requirements');
  if (forced !== undefined) return [{ text: forced, origin: 'user' }];

  const clauses = writtenClauses(builder);
  const isMatchedElsewhere =
    builder.universe === 'grid' &&
    !(gridTypeOf(builder.job) === 'condor' && builder.isOn('SUBMIT_GENERATE_CONDOR_C_REQUIREMENTS'));
  if (!isMatchedElsewhere) {
    const mentions = mentionsIn(builder, clauses);
    for (const topic of [platformClauses, resourceClauses, transferClauses, abilityClauses]) {
      for (const [text, reason] of topic(builder, mentions)) clauses.push({ text, origin: 'appended', reason });
    }
  }
  builder.ad.setText('Requirements', clauses.map(({ text }) => text).join(' && ') || 'true');
  return clauses;
}
