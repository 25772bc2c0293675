// Values that come from outside the file: this computer's variables, the access point's, and the machine's attributes.
import { parseExpression } from '../../classad/parse.ts';
import { references } from '../../classad/references.ts';
import type { Command, Statement } from '../../submit/document.ts';
import { readBoolean } from '../../submit/job-ad/values.ts';
import { lineOf } from '../job/commands.ts';
import { jobNames, machineNames } from '../matching/standard-names.ts';
import { realPool, type Rule, type Subject } from '../rule.ts';

/** The file's own statements and the included commands that the first job gets, each with its text. */
function textsOf({ doc, first }: Subject, containing: string): { at: Statement; text: string }[] {
  const included = first?.job.names().flatMap((name): Command[] | Command => first.job.source(name) ?? []) ?? [];
  return [...new Set([...doc.statements, ...included])]
    .map((at) => ({ at, text: at.kind === 'queue' ? at.text : 'value' in at ? at.value : '' }))
    .filter(({ text }) => text.includes(containing));
}

export const unsetVariable: Rule = {
  id: 'unset-variable',
  severity: 'warning',
  step: 'text',
  description: '`$ENV(DATA)` where `DATA` is not set, which gives the text `UNDEFINED`; such a name in `getenv`',
  *check(subject) {
    const { world, first, disk } = subject;
    for (const { at, text } of textsOf(subject, '$ENV(')) {
      // Only those that reading the file has asked for, since a line may be one that no job uses.
      const names = [...text.matchAll(/\$ENV\(([^():]+)\)/g)].map(([, name]) => name!);
      const name = names.find((each) => world.facts.env.get(each) === null);
      if (name === undefined) continue;
      const message = `${name} is not set on this computer, so $ENV(${name}) becomes the word UNDEFINED. Set it before you start Perch, or write the value here.`;
      yield { at, message };
    }
    const getenv = first?.job.value('getenv') ?? '';
    if (!first || readBoolean(getenv) !== undefined) return;
    const name = getenv.split(/[\s,;]+/).find((each) => /^\w+$/.test(each) && disk.env(each) === null);
    if (name === undefined) return;
    const message = `${name} is not set on this computer, so the job gets it only if the access point has it. To be sure, give its value in environment.`;
    yield { at: lineOf(first.job, 'getenv'), message, severity: 'info' };
  },
};

export const remoteGetenv: Rule = {
  id: 'remote-getenv',
  severity: 'warning',
  step: 'program',
  description: '`getenv = true` over SSH, which copies the access point’s variables and not this computer’s',
  *check({ world, first }) {
    if (!first || !world.submitter.isRemote || readBoolean(first.job.value('getenv') ?? '') !== true) return;
    const message =
      'Over SSH, getenv = true gives the job the access point’s variables, not this computer’s. Name those that it needs from here: getenv = LM_LICENSE_FILE.';
    yield { at: lineOf(first.job, 'getenv'), message };
  },
};

/** HTCondor fills these in itself. */
const builtIn = ['dollardollar', 'condorscratchdir'];

/** The names without which an expression has no value. One that tests or chooses may do without any. */
function neededNames(text: string): string[] {
  const parsed = /[?|&]|\b(?:is\w*|ifThenElse)\b/i.test(text) ? undefined : parseExpression(text);
  return parsed?.ok ? references(parsed.expr).map(({ name }) => name) : [];
}

export const machineValue: Rule = {
  id: 'machine-value',
  severity: 'warning',
  step: 'text',
  description: '`$$(ProcId)`, or another name in `$$()` that no machine has, which holds the job',
  fix: '`$$([ProcId])`',
  *check(subject, earlier) {
    const { doc, first, queued } = subject;
    const columns = realPool(subject)?.snapshot.columns;
    const isOfMachine = (key: string): boolean => machineNames.has(key) || Boolean(columns?.has(key));
    const isOfJob = (key: string): boolean => jobNames.has(key) || Boolean(queued?.ad.has(key));
    for (const { at, text } of first ? textsOf(subject, '$$(') : []) {
      if (earlier.some(({ rule, line }) => rule === 'broken-macro' && line === at.line)) continue;
      for (const [, expression] of text.matchAll(/\$\$\(\[(.*?)\]\)/g)) {
        const name = neededNames(first!.job.expand(expression!)).find((each) => !isOfJob(each) && !isOfMachine(each));
        const meant = name && { process: 'ProcId', cluster: 'ClusterId' }[name];
        if (!name || !(meant || columns)) continue;
        const message = `Neither the job nor a machine has ${name}, so $$([${expression}]) holds the job. ${meant ? `Write ${meant}.` : 'Correct the name.'}`;
        yield { at, message };
      }
      for (const [reference, name = ''] of text.matchAll(/\$\$\((\w+)\)/g)) {
        const key = name.toLowerCase();
        if (builtIn.includes(key) || isOfMachine(key)) continue;
        const isMacro = first!.job.expand(`$(${name})`) !== '';
        const meant = isMacro ? `$(${name})` : isOfJob(key) ? `$$([${name}])` : undefined;
        if (!meant && !columns) continue;
        const advice = meant
          ? `For the job’s own, write ${meant}.`
          : `Correct it, or give a default: $$(${name}:none).`;
        const offset = doc.text.slice(at.range.from, at.range.to).indexOf(reference);
        const from = at.range.from + offset;
        const edits = meant && offset >= 0 && [{ from, to: from + reference.length, insert: meant }];
        const message = `${reference} asks the machine for ${name}, and the job is held where it has none. ${advice}`;
        yield { at, message, fixes: edits ? [{ label: `Use ${meant}`, edits }] : [] };
      }
    }
  },
};
