// The checks of `perch-value` and `perch-success-value` comments.
import type { Rule } from '../checks/rule.ts';
import { limitComments } from '../study/success/limits.ts';
import { searchProblem } from '../study/values/pattern.ts';
import { readValueRules, VALUE_FORM, valueComments } from '../study/values/rules.ts';
import { setCommands } from '../submit/edit.ts';
import { ownRow } from '../submit/twins.ts';
import { sameName } from '../text.ts';
import { listInWords } from '../words.ts';

const nearMarker = /^[\s#]*perch[-_ ]*(success[-_ ]*)?values?\b.*[=<>]/i;
const marker = /^\s*perch-(?:success-)?value\s*:/i;

const malformedValue: Rule = {
  id: 'value-rule',
  severity: 'error',
  step: 'text',
  description: 'A `perch-value` comment that Perch cannot read, or whose pattern is wrong or has no group',
  *check({ doc }) {
    for (const { comment, rule } of valueComments(doc)) {
      const problem = typeof rule === 'string' ? `${rule} Write it as in "${VALUE_FORM}".` : searchProblem(rule);
      if (problem) yield { at: comment, message: `Perch cannot read this value. ${problem}` };
    }
    for (const at of doc.statements) {
      const near =
        at.kind === 'comment' && !marker.test(at.text) && !at.text.startsWith('#') && nearMarker.exec(at.text);
      const start = near && (near[1] ? 'perch-success-value' : 'perch-value');
      if (start) yield { at, severity: 'warning', message: `Perch ignores this comment. Start it with "# ${start}:".` };
    }
  },
};

const valueName: Rule = {
  id: 'value-name',
  severity: 'error',
  step: 'text',
  description: 'A value that has the name of another value, or of a column',
  *check({ doc, jobs }) {
    const columns = [...new Set(jobs.flatMap(({ job }) => Object.keys(ownRow(job.row))))];
    const earlier: string[] = [];
    for (const { comment: at, rule } of valueComments(doc)) {
      if (typeof rule === 'string') continue;
      const isIn = (names: string[]): boolean => names.some((name) => sameName(name, rule.name));
      const other = isIn(columns) ? 'A column' : isIn(earlier) ? 'Another value' : undefined;
      if (other) yield { at, message: `${other} is already called ${rule.name}. Give this value a name of its own.` };
      earlier.push(rule.name);
    }
  },
};

const valueFile: Rule = {
  id: 'value-file',
  severity: 'warning',
  step: 'text',
  description: 'A value that is read from output which is not kept, or from a file whose name has an unknown macro',
  fix: 'Keeps the output',
  *check({ doc, first }) {
    for (const { comment: at, rule } of valueComments(doc)) {
      if (typeof rule === 'string' || !first) continue;
      const stream = rule.file.toLowerCase();
      if ((stream === 'output' && !first.files.stdout) || (stream === 'error' && !first.files.stderr)) {
        const edits = setCommands(doc, { [stream]: `job-$(Process).${stream.slice(0, 3)}` });
        const message = `${rule.name} is read from the job's standard ${stream}, but that is not kept.`;
        yield { at, message, fixes: [{ label: 'Keep it', edits }] };
      }
      for (const [call, macro] of rule.file.matchAll(/\$\((\w+)\)/g)) {
        if (first.job.expand(call) || first.job.names().some((name) => sameName(name, macro!))) continue;
        yield { at, message: `${call} names no column or macro, so ${rule.name} would be read from the wrong file.` };
      }
    }
  },
};

const valueLimit: Rule = {
  id: 'value-limit',
  severity: 'error',
  step: 'failure',
  description: 'A `perch-success-value` comment that Perch cannot read, or that names no value',
  *check({ doc }) {
    const names = readValueRules(doc).map(({ name }) => name);
    for (const { comment: at, limit } of limitComments(doc)) {
      if (!limit) {
        yield { at, message: 'Perch cannot read this limit. Write it as in "# perch-success-value: residual < 1e-5".' };
      } else if (!names.some((name) => sameName(name, limit.name))) {
        const advice = names.length ? `Choose ${listInWords(names, 'or')}.` : 'Add that value, or remove this limit.';
        yield { at, message: `No value is called ${limit.name}, so every job would fail. ${advice}` };
      }
    }
  },
};

export const valueRules = [malformedValue, valueName, valueFile, valueLimit];
