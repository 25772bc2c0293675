import { describe, expect, test } from 'vitest';
import { checkRules } from '../../../core/admin/checks/run.ts';
import { applyEdits } from '../../../core/text.ts';

const names = (...list) => `JOB_TRANSFORM_NAMES = ${list.join(' ')}\n`;
const rule = (name, ...lines) => `JOB_TRANSFORM_${name} @=end\n${lines.map((line) => `  ${line}\n`).join('')}@end\n`;
const marking = (condition) => names('A') + rule('A', `REQUIREMENTS ${condition}`, 'SET Routed true');
const word = 'stringListMember("imagetool", TARGET.Arguments ?: (TARGET.Args ?: ""), " ")';

const fixes = [
  ['rule-listed-twice', names('A', 'a') + rule('A', 'SET X 1'), names('A') + rule('A', 'SET X 1')],
  [
    'several-blocks',
    `${names('A', 'Z')}JOB_TRANSFORM_A = [ set_X = "]["; ] \\\n  [ set_Y = {1}[0]; ]\n${rule('Z', 'SET Z 1')}`,
    `${names('A', 'A_2', 'Z')}${rule('A', '[ set_X = "]["; ]')}\n${rule('A_2', '[ set_Y = {1}[0]; ]')}${rule('Z', 'SET Z 1')}`,
  ],
  [
    'rule-not-listed',
    names('a') + rule('A', 'SET X 1') + rule('B', 'SET Y 1'),
    names('a', 'B') + rule('A', 'SET X 1') + rule('B', 'SET Y 1'),
  ],
  [
    'rule-not-listed',
    'SYSTEM_PERIODIC_HOLD_Long = NumJobStarts > 9\nSYSTEM_PERIODIC_HOLD_Long_REASON = "x"\n',
    'SYSTEM_PERIODIC_HOLD_NAMES = $(SYSTEM_PERIODIC_HOLD_NAMES) Long\nSYSTEM_PERIODIC_HOLD_Long = NumJobStarts > 9\nSYSTEM_PERIODIC_HOLD_Long_REASON = "x"\n',
  ],
  [
    'requirements-macro',
    `n = 4\nfew = RequestCpus < $(n) || Small\n${marking('$(few) && $(MY.Big) < $(n)')}`,
    `n = 4\nfew = RequestCpus < $(n) || Small\n${marking('(RequestCpus < 4 || Small) && MY.Big < 4')}`,
  ],
  ['requirements-macro', `who = ann\n${marking('Owner == "$(who)"')}`, `who = ann\n${marking('Owner == "ann"')}`],
  [
    'old-syntax',
    names('A') + rule('A', '# Small jobs', '[ set_X = "a"; Requirements = RequestCpus < 4;', 'copy_P = "Q" ]'),
    names('A') + rule('A', '# Small jobs', 'REQUIREMENTS RequestCpus < 4', 'COPY P Q', 'SET X "a"'),
  ],
  ['undefined-marker', marking('Big && \\\n  !MY.Routed'), marking('Big && \\\n  MY.Routed =!= true')],
  ...[
    ['"big"', 'R is undefined'],
    ['1', '!(R ?: false)'],
  ].map(([value, safe]) => [
    'undefined-marker',
    ...['!R', safe].map((condition) => names('A') + rule('A', `REQUIREMENTS ${condition}`, `SET R ${value}`)),
  ]),
  ['undefined-marker', marking('Routed == false'), marking('Routed =!= true')],
  ['undefined-marker', marking('Big == !Routed'), marking('Big == (Routed =!= true)')],
  [
    'undefined-marker',
    names('A') + rule('A', '[ Requirements = !Routed; set_Routed = true ]'),
    names('A') + rule('A', '[ Requirements = Routed =!= true; set_Routed = true ]'),
  ],
  ['rank-whole-arguments', 'RANK = Arguments == "imagetool"\n', `RANK = ${word}\n`],
  [
    'rank-whole-arguments',
    'Mine = ("imagetool" =?= TARGET.Args)\nstartd.rank = 10 * $(Mine)\n',
    `Mine = (${word})\nstartd.rank = 10 * $(Mine)\n`,
  ],
];

describe.each(['\n', '\r\n'])('with lines that end in %j', (eol) => {
  test.each(fixes)('%s is found and fixed (%#)', (wanted, before, after) => {
    const found = (text) => checkRules(text, '23.9.6').filter(({ rule }) => rule === wanted);
    const text = before.replaceAll('\n', eol);
    expect(found(text)).toHaveLength(1);
    const fixed = applyEdits(text, found(text)[0].fixes[0].edits);
    expect(fixed).toBe(after.replaceAll('\n', eol));
    expect(found(fixed)).toEqual([]);
  });
});

test.each([
  marking('Routed is undefined || !Routed'),
  marking('!(Routed ?: false) && !NiceUser'),
  names('First', 'A') + rule('First', 'DEFAULT Routed false') + rule('A', 'REQUIREMENTS !Routed', 'SET Routed true'),
  names('A') + rule('A', '# REQUIREMENTS $(few)', 'SET Requirements ($(MY.Requirements)) && TARGET.Big'),
  'RANK = Arguments == "-n 5"\nSTART = Arguments == "word"\nSYSTEM_PERIODIC_HOLD = $(Elsewhere) || false\n',
  `# perch-ignore: undefined-marker\n${marking('!Routed')}`,
])('sound rules pass (%#)', (text) => {
  expect(checkRules(text, '25.8.0')).toEqual([]);
});

test('the old syntax is an error from 25.8, and can still be converted', () => {
  const text = `${names('A')}JOB_TRANSFORM_A = [ set_X = 1 ]\n`;
  expect(checkRules(text, '25.7.2')).toMatchObject([{ severity: 'info', line: 2 }]);
  expect(checkRules(text, '25.10.0')).toMatchObject([
    { severity: 'error', fixes: [{ label: 'Convert to the new syntax' }] },
  ]);
});

test.each([
  ['requirements-macro', marking('$(elsewhere)')],
  ['old-syntax', `${names('A')}JOB_TRANSFORM_A = [ set_X = "$(elsewhere)" ]`],
  ['rule-not-defined', names('Gone')],
  ['unreadable-rule', 'SYSTEM_PERIODIC_REMOVE = JobStatus ==\n'],
  ['unreadable-rule', marking('RequestCpus <')],
  ['site-syntax', 'hold long jobs\n'],
])('%s is reported with no guess at a fix (%#)', (rule, text) => {
  expect(checkRules(text, '23.9.6').map(({ rule, fixes = [] }) => [rule, fixes])).toEqual([[rule, []]]);
});

test('half-typed rules never throw, and every finding lies in the text', () => {
  for (const [, whole] of fixes) {
    for (let cut = 0; cut < whole.length; cut += 3) {
      const text = whole.slice(0, cut) + whole.slice(cut + 2);
      for (const { range } of checkRules(text, '23.9.6')) expect(range.to).toBeLessThanOrEqual(text.length);
    }
  }
});
