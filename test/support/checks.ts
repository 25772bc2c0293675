import { expect, test } from 'vitest';
import { analyze } from '../../core/analysis/analyze.ts';
import { withFacts } from '../../core/submit/world.ts';
import { applyEdits } from '../../core/text.ts';
import { diskOf, worldOf } from './world.ts';

/** A file's diagnostics. Without `files` the disk is not looked at; `pool` is a snapshot. */
export async function diagnose(text, { platform = 'linux', files, pool, submitter } = {}) {
  const plain = worldOf(platform);
  const world = { ...plain, fileChecks: Boolean(files), submitter: { ...plain.submitter, ...submitter } };
  return (await withFacts(world, (known) => analyze(text, known, pool), diskOf(world, files ?? []))).diagnostics;
}

/** Makes a whole file of a few lines, by adding the program and the queue statement that they lack. */
export const whole = (lines) =>
  `${lines}\n${/^executable\b/im.test(lines) ? '' : 'executable = solve\n'}${/^queue\b/im.test(lines) ? '' : 'queue\n'}`.replace(
    /^(queue\b[^]*?)(executable = solve\n)$/im,
    '$2$1',
  );

/**
 * A rule's table. A valid case is its lines, or `{ text, ...options }` with the options of `diagnose`. An invalid one
 * adds any of `says`, `line`, `severity` and `fixed`, the lines after its first fix. Any fix must silence the rule.
 */
export function testRule(rule, { valid, invalid, ...shared }) {
  const found = async (text, options) =>
    (await diagnose(text, { ...shared, ...options })).filter((diagnostic) => diagnostic.rule === rule);

  for (const { text, ...options } of valid.map((each) => (typeof each === 'string' ? { text: each } : each))) {
    test(`${rule} accepts ${JSON.stringify(text)}`, async () => expect(await found(whole(text), options)).toEqual([]));
  }
  for (const { text, says = '', line, severity, fixed, ...options } of invalid) {
    test(`${rule} reports ${JSON.stringify(text)}`, async () => {
      const all = await found(whole(text), options);
      expect(all[0]).toMatchObject({ rule, ...(line && { line }), ...(severity && { severity }) });
      expect(all[0].message).toMatch(says);
      const texts = (all[0].fixes ?? []).map(({ edits }) => applyEdits(whole(text), edits));
      if (fixed !== undefined) expect(texts[0]).toContain(fixed);
      for (const after of texts) expect((await found(after, options)).length).toBeLessThan(all.length);
    });
  }
}
