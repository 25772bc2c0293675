import { testRule } from '../../support/checks.ts';

const value = (text) => `# perch-value: ${text}`;
const stress = value('stress = last /S (\\S+)/ in a.lis');

testRule('value-rule', {
  valid: [stress, `#${stress}`, '# perch-value comments are read by Perch'],
  invalid: [
    { text: value('last /S (.)/ in f'), says: 'lacks a name' },
    { text: value('s = mean /S (.)/ in f'), says: 'not "mean"' },
    { text: value('s = last /S (.)/'), says: '"in" and a file' },
    { text: value('s = last /S ((.)/ in f'), says: 'unterminated group' },
    { text: value('s = last /S (.)/ under /[/ in f'), says: 'no regular expression' },
    { text: value('s = last /S (?:.)/ in f'), says: 'has no group' },
    { text: value('s = last /([[:digit:]]+)/ in f'), says: 'Write \\d' },
    { text: '# perch-values: s = last /(.)/ in f', says: '"# perch-value:"', severity: 'warning' },
  ],
});

testRule('value-name', {
  valid: [`${stress}\nqueue t in (1 2)`],
  invalid: [
    { text: `${stress}\n${stress.replace('stress', 'Stress')}`, says: 'Another value', line: 2 },
    { text: `${stress}\nqueue STRESS in (1 2)`, says: 'A column' },
  ],
});

testRule('value-file', {
  valid: [
    `${value('s = last /(.)/ in output')}\noutput = o`,
    `${value('s = last /(.)/ in $(t)-$(Process)')}\nqueue t in (1)`,
  ],
  invalid: [
    { text: value('s = last /(.)/ in error'), says: 'not kept', fixed: 'job-$(Process).err' },
    { text: value('s = last /(.)/ in $(csae).dat'), says: '$(csae) names no column' },
  ],
});

testRule('value-limit', {
  valid: [`${stress}\n# perch-success-value: Stress<=1,5`],
  invalid: [
    { text: `${stress}\n# perch-success-value: stress < high`, says: 'cannot read this limit' },
    { text: `${stress}\n# perch-success-value: strss < 1`, says: 'Choose stress' },
  ],
});
