import { macroReferences } from '../../macro-syntax.ts';
import { macroName } from '../../submit/commands.ts';
import type { Command } from '../../submit/document.ts';
import { builtInMacros } from '../../submit/macros/table.ts';
import { sameName } from '../../text.ts';
import type { Rule, Subject } from '../rule.ts';
import { commandsOf, includesText, matchesIn, meantName, queuesOf, replacing } from './support.ts';

const jobMacros = ['Cluster', 'ClusterId', 'Process', 'ProcId', 'JobId', 'Step', 'Row', 'ItemIndex'];
const inventedMacros = new Map([
  ...['proc', 'processid', 'process_id', 'pid', 'taskid', 'task_id'].map((name) => [name, 'Process'] as const),
  ['index', 'ItemIndex'],
]);

/** The file's own macros, by their lower-case names. */
function ownMacros({ doc, first }: Subject): Map<string, string> {
  const names = [
    ...doc.statements.flatMap((each) => (each.kind === 'command' ? each.name : [])),
    ...queuesOf(doc).flatMap(({ variables, source }) =>
      variables.length || source.kind === 'none' ? variables : 'Item',
    ),
    ...Object.keys(first?.job.row ?? {}),
    ...(first?.job.names() ?? []),
  ];
  return new Map(names.map((name) => [macroName(name), name]));
}

export const undefinedMacro: Rule = {
  id: 'undefined-macro',
  severity: 'warning',
  step: 'text',
  description: 'A macro that is not set: `$(Proces)`. Info where no name is close, since a DAG may set it',
  fix: '`$(Process)`',
  *check(subject) {
    const { doc, world, first } = subject;
    const hidesNames = includesText(doc) || queuesOf(doc).some(({ table }) => table !== undefined);
    if (hidesNames && (!first || subject.expansion.count === null)) return;
    if (commandsOf(doc).some(({ name }) => name.includes('$'))) return;
    const own = ownMacros(subject);
    const tested = doc.statements.flatMap((each) => ('condition' in each && each.condition.match(/\w+/g)) || []);
    const known = new Set([...own.keys(), ...builtInMacros(world).keys(), 'dollar', 'nil', 'node']);
    for (const name of tested) known.add(name.toLowerCase());
    const columns = queuesOf(doc).flatMap(({ variables }) => variables);
    for (const at of doc.statements) {
      if (at.kind !== 'command' && at.kind !== 'queue') continue;
      // A table of runs spells a space between two macros that are meant to be empty.
      if (at.kind === 'command' && /^\$\(Item\)[ \t]\$\(Item\)$/.test(at.value)) continue;
      for (const [[, call, name], range] of matchesIn(doc, at.range, /(?<!\$)\$(F[a-z]*|)\(([\w.]+)\)/g)) {
        const macro = name!.toLowerCase();
        if (known.has(macro) || macro.startsWith('my.')) continue;
        known.add(macro);
        // A name that differs in a number or a prefix, such as arg1 and arg2, is a sibling rather than a slip.
        const others = [...own.values(), ...jobMacros].filter(
          (other) =>
            other.toLowerCase().replace(/\d/g, '') !== macro.replace(/\d/g, '') &&
            !(at.kind === 'command' && sameName(other, at.name)),
        );
        const onlyColumn = macro === 'item' && columns.length === 1 ? columns[0] : undefined;
        const meant = meantName(macro, others) ?? onlyColumn ?? inventedMacros.get(macro);
        const empty = `$(${name}) is not set in this file, so it becomes empty text.`;
        if (!meant) {
          const message = `${empty} Add a line "${name} = …", unless a DAG or the command line sets it.`;
          yield { at, range, message, severity: 'info' };
          continue;
        }
        const edits = [...matchesIn(doc, { from: 0, to: doc.text.length }, /(?<=\$(?:F[a-z]*)?\()[\w.]+(?=\))/g)]
          .filter(([[other]]) => other.toLowerCase() === macro)
          .map(([, place]) => ({ ...place, insert: meant }));
        const fixes = [{ label: `Change to $${call}(${meant})`, edits }];
        yield { at, range, message: `${empty} Did you mean $(${meant})?`, fixes };
      }
    }
  },
};

const shells = /(?:^|[\\/])(?:cmd|powershell|pwsh|(?:ba|z|k|da|t?c)?sh|env|wsl)(?:\.exe)?$/i;

/** Whether a shell gets to read the job's arguments. Windows runs a batch file through one. */
export function runsShell({ first, doc }: Subject): boolean {
  const program = first?.job.value('executable') ?? '';
  const startsOne = /\b(?:sh|bash|cmd(?:\.exe)?)\s+[-/]\w*c\b/i.test(commandsOf(doc, 'arguments')[0]?.value ?? '');
  return shells.test(program) || /\.(?:bat|cmd)$/i.test(program) || startsOne;
}

const pathCommands = /^(?:executable|input|output|error|log|initialdir|transfer_(?:in|out)put_files)$/;

export const foreignMacro: Rule = {
  id: 'foreign-macro',
  severity: 'warning',
  step: 'text',
  description: 'Another language’s variable: `${Process}`, `%mesh%`, `$HOME` in a path',
  fix: '`$(Process)`, `$(mesh)`, `$ENV(HOME)`',
  *check(subject) {
    const { doc } = subject;
    const macros = ownMacros(subject);
    for (const name of jobMacros) macros.set(name.toLowerCase(), name);
    const forms =
      /\$\{(\w+)\}|%([a-z_]\w+[a-z\d]|[a-z]{2})%(?![a-z]\b)|(?<![$\w])\$([a-z_]\w*)\b(?![($])|\$ \((\w+)\)|\(\$(\w+)\)/gi;
    for (const at of commandsOf(doc)) {
      if (at.key === 'shell' || at.key.startsWith('my.')) continue;
      for (const [[form, ...groups], range] of matchesIn(doc, at.valueRange, forms)) {
        const name = groups.find(Boolean)!;
        const isForShell = at.key === 'arguments' && runsShell(subject);
        if (macros.has(name.toLowerCase()) && name.toLowerCase() !== at.key) {
          if (isForShell && new RegExp(`\\b${name}=`).test(doc.text)) continue;
          const message = `HTCondor leaves ${form} as it is. Its macros are written $(${name}).`;
          yield { at, range, message, fixes: [replacing(`Change to $(${name})`, range, `$(${name})`)] };
        } else if (pathCommands.test(at.key) && !/^%[\da-f]{2}/i.test(form) && !form.startsWith('(')) {
          const message = `No shell reads this line, so ${form} stays as it is. Write the path out, or use $ENV(${name}) for the variable where you submit.`;
          yield { at, range, message, fixes: [replacing(`Change to $ENV(${name})`, range, `$ENV(${name})`)] };
        } else if (at.key === 'environment' || (at.key === 'arguments' && !isForShell && form.startsWith('%'))) {
          const message = `No shell reads this line, so the program gets ${form} itself, not the variable's value. Use the variable in a wrapper script.`;
          yield { at, range, message, severity: at.key === 'environment' ? 'info' : 'warning' };
        }
      }
    }
  },
};

export const brokenMacro: Rule = {
  id: 'broken-macro',
  severity: 'warning',
  step: 'text',
  description: 'A macro that is not expanded: `$(Process.out`, `$[Process]`, `$(Process+1)`',
  fix: '`$(Process)`; a macro and `$INT()`',
  *check(subject) {
    const { doc } = subject;
    const own = ownMacros(subject);
    const isPerJob = (name: string): boolean => jobMacros.some((each) => sameName(each, name));
    // Unclosed, in square brackets, with spaces inside, with its $ missing or doubled, and with a sum inside.
    const forms =
      /(?<!\$)\$(?:\((\w+)\b(?=[^)]*(?:$|\$\())(?![:$])|\[(\w+)\]|\( +(\w+) *\)|\((\w+) +\))|(?:(?<![$a-z\d])|\$\$)\((process|cluster)\)|(?<!\$)\$\((\w+) *([-+*/] *\d+)\)/gi;
    for (const at of commandsOf(doc)) {
      if (at.key === 'shell' || (at.key === 'arguments' && shells.test(subject.first?.job.value('executable') ?? '')))
        continue;
      for (const [[form, ...groups], range] of matchesIn(doc, at.valueRange, forms)) {
        const [name, sum] = [groups.find(Boolean)!, groups.at(-1)];
        if (!isPerJob(name) && !own.has(name.toLowerCase())) continue;
        if (form.startsWith('(') && !pathCommands.test(at.key) && at.key !== 'arguments') continue;
        if (!sum) {
          const message = `${form} is not a macro, so it is not filled in. Did you mean $(${name})?`;
          yield { at, range, message, fixes: [replacing(`Change to $(${name})`, range, `$(${name})`)] };
          continue;
        }
        const macro = `number_${at.line}`;
        const above = { from: at.range.from, to: at.range.from, insert: `${macro} = $(${name}) ${sum}${doc.eol}` };
        yield {
          at,
          range,
          message: `$() does no arithmetic, so ${form} stays as it is. Put the sum in a macro, and use that with $INT().`,
          fixes: [{ label: 'Use a macro', edits: [above, { ...range, insert: `$INT(${macro})` }] }],
        };
      }
    }
  },
};

function* macroTraps(at: Command, { doc, world }: Subject): Generator<string> {
  if (/^(?:process|procid|cluster|clusterid|step)$/.test(at.key) && !at.value.includes('$')) {
    yield `HTCondor sets $(${at.name}) for each job, and its versions disagree on which value wins. Give this macro another name.`;
  }
  if (/\$\(dollar\)\$\(dollar\)/i.test(at.value)) yield 'Two $(DOLLAR) in a row do not make $$. Write $$ itself.';
  if (/\$RANDOM_/.test(at.value)) {
    const uses = commandsOf(doc).flatMap(({ value }) => macroReferences(value));
    if (uses.filter(({ body }) => body.toLowerCase() === at.key).length > 1) {
      yield `Each $(${at.name}) draws a new random value, so its uses in one job differ. For one value a job, use $(Process) or a column.`;
    }
  }
  const splitsPath = macroReferences(at.value).find(({ call }) => /^F\w*[pdn]/.test(call));
  const path = splitsPath && commandsOf(doc, splitsPath.body.toLowerCase())[0]?.value;
  if (path?.includes('\\') && world.submitter.opSys !== 'WINDOWS') {
    yield `On a Linux access point $${splitsPath!.call}() does not split a path at \\. Write the path with /.`;
  }
}

export const macroTrap: Rule = {
  id: 'macro-trap',
  severity: 'warning',
  step: 'text',
  description: '`Process = 3`, a random macro used twice, or `$Fn()` of a Windows path on Linux',
  check: (subject) =>
    commandsOf(subject.doc).flatMap((at) => [...macroTraps(at, subject)].map((message) => ({ at, message }))),
};

export const ifComparison: Rule = {
  id: 'if-comparison',
  severity: 'error',
  step: 'text',
  description: 'A comparison that `if` cannot make: `if $(a) == 1`',
  fix: 'A macro and `$INT()`',
  replaces: ['conditional'],
  *check({ doc, expansion }) {
    for (const at of doc.statements) {
      if (at.kind !== 'if' || /^!?\s*version\b/i.test(at.condition)) continue;
      const [, left, operator, right] = /^([^=!<>]+?)\s*([=!<>]=|[=<>])\s*([^=!<>&|]+)$/.exec(at.condition) ?? [];
      if (!right || !expansion.diagnostics.some(({ rule, line }) => rule === 'conditional' && line === at.line))
        continue;
      const isText = [left!, right].some((side) => !/^(?:-?[\d.]+|\$\(.*\))$/.test(side));
      const side = (text: string): string => (isText && !text.startsWith('"') ? `"${text}"` : text);
      const macro = `condition_${at.line}`;
      const test = `${side(left!)} ${operator === '=' ? '==' : operator} ${side(right)}`;
      yield {
        at,
        message: '"if" cannot compare values. Put the comparison in a macro, and test that with $INT().',
        fixes: [replacing('Use a macro', at.range, `${macro} = ${test}${doc.eol}if $INT(${macro})`)],
      };
    }
  },
};
