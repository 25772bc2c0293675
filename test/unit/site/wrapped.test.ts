import { expect, test } from 'vitest';
import { checkRules } from '../../../core/admin/checks/run.ts';
import { applyEdits } from '../../../core/text.ts';
import { wrapAsMail } from '../../support/wrapping.ts';

const joins = (text) => checkRules(text, '23.9.6').filter(({ rule }) => rule === 'pasted-lines');

const RULES = `# These are the rules for the engineering pool, which keep small jobs off the large machines
JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Small
JOB_TRANSFORM_Small @=end
  REQUIREMENTS (RequestCpus < 4) && (RequestMemory < 16384) && (Owner =!= "alice") && JobUniverse == 5
  SET Note "a small job, which may run on any of the desktop machines of the second floor"
@end
SYSTEM_PERIODIC_HOLD = (JobStatus == 2) && (time() - EnteredCurrentStatus > 86400) && Owner =!= "alice" && RequestCpus == 1
RANK = 10 * (TARGET.Owner =?= "alice") + 5 * (TARGET.Owner =?= "bob") + 2 * (TARGET.Owner =?= "carol")
`;

test.each(['\n', '\r\n'])('one fix gives back the rules that were sent, at any width (%j)', (eol) => {
  for (let width = 40; width <= 80; width++) {
    const sent = wrapAsMail(RULES, width, eol);
    const errors = checkRules(sent, '23.9.6').filter(({ severity }) => severity === 'error');
    expect(
      errors.map(({ rule }) => rule),
      sent,
    ).toEqual(['pasted-lines']);
    expect(applyEdits(sent, errors[0].fixes[0].edits)).toBe(RULES.replaceAll('\n', eol));
  }
});

test.each([
  RULES,
  RULES.replace('  SET ', '  SETT '),
  RULES.replace('  SET ', 'SETT '),
  RULES.replace('RANK =', 'RANK'),
  'RANK @=end\n  10 *\n  (Owner == "alice")\n@end\n',
  'RANK = 10 * \\\n  (Owner == "alice"\n',
  'JOB_TRANSFORM_A @=end\n[\n  Requirements = RequestCpus < 4 &&\n    RequestMemory < 9;\n  set_A = 1;\n]\n@end\n',
  'RANK = 1\nnonsense\n',
])('no wrapping is found in %j', (text) => expect(joins(text)).toEqual([]));
