import { expect, test } from 'vitest';
import { parseDocument } from '../../core/submit/document.ts';
import { faultOf } from '../../core/study/success/judge.ts';
import { readSuccess, setSuccess } from '../../core/study/success/rules.ts';
import { applyEdits } from '../../core/text.ts';
import { requestsWorthChanging } from '../../core/study/trial/result.ts';

const set = (text, rule, value) => applyEdits(text, setSuccess(parseDocument(text), rule, value));

test.for(['\n', '\r\n'])('a rule is one comment, which goes without a trace (%j)', (eol) => {
  const text = `executable = a${eol}queue${eol}`;
  const ruled = set(set(text, 'failureText', 'first'), 'failureText', 'error: none\nqueue 9 \\');
  expect(ruled).toBe(`executable = a${eol}# perch-failure-text: error: none queue 9${eol}queue${eol}`);
  expect(readSuccess(parseDocument(ruled))).toEqual({ failureText: 'error: none queue 9' });
  expect(set(ruled, 'failureText', ' ')).toBe(text);
});

test('comments written by hand are alternatives, and are merged by an edit', () => {
  const text = '#PERCH-FAILURE-TEXT : a\nqueue\n  # perch-failure-text: b';
  expect(readSuccess(parseDocument(text))).toEqual({ failureText: 'a | b' });
  expect(set(text, 'failureText', 'c')).toBe('# perch-failure-text: c\nqueue\n');
});

test('a phrase is found wherever the file is cut into pieces', async () => {
  const printed = 'step 1\r\nLICENCE \r\n  error 12\n';
  for (let size = 1; size <= printed.length; size++) {
    const textsOf = async () => [printed.match(new RegExp(`[^]{1,${size}}`, 'g'))];
    expect(await faultOf({ failureText: 'x.* | Licence error' }, { textsOf })).toBe('Its output says "Licence error"');
  }
});

test('a file that should be searched must be there', async () => {
  const fault = await faultOf({ failureText: 'error', textIn: 'solver.log' }, { textsOf: async () => [] });
  expect(fault).toBe('solver.log did not come back');
});

test.for([
  [undefined, ['1536 MB']],
  ['1 GB', ['1536 MB']],
  ['1536', []],
  ['2 GB', []],
  ['16 GB', ['1536 MB']],
  ['$(memory)', []],
])('after runs that used 1000 MB, a request of %s gets the proposal %j', ([request, expected]) => {
  const proposals = requestsWorthChanging({ memoryMb: 1000, diskKb: null }, () => request);
  expect(proposals.map(({ value }) => value)).toEqual(expected);
});
