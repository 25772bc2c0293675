import { interpreterFor, interpreterNamed } from '../../forms/program/interpreters.ts';
import type { RuleId } from '../../rules.ts';
import { formatArguments, parseArguments } from '../../submit/arguments.ts';
import { commandTable } from '../../submit/command-table.ts';
import { commandKey } from '../../submit/commands.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { listInWords } from '../../words.ts';
import { pathFix } from '../job/starts.ts';
import type { Finding, Rule } from '../rule.ts';
import { repairedArguments, singlePaths } from './quoting.ts';
import { commandsOf, matchesIn, replacing, written } from './support.ts';
import { FOREIGN_COMMENT, JOIN_LABEL, wrappedInWords, wrappedLines } from './wrapped-lines.ts';

const lookalikes: [name: string, pattern: RegExp, plain: string][] = [
  ['curly quotes', /[“”„‟″«»]/g, '"'],
  ['curly quotes', /[‘‚]|(?<!\p{L})’|’(?!\p{L})/gu, "'"],
  ['a long dash', /(?<=[\s"'=])(?:—|[–-]–|–-)(?=\w)/g, '--'],
  ['a long dash', /(?<=[\s"'=])–(?=\w)|[‐‑−]/g, '-'],
  ['a no-break space', /[\u00A0\u2000-\u200A\u202F\u3000]/g, ' '],
  ['an invisible character', /[\u00AD\u200B\u200E\u200F\u2060\uFEFF]/g, ''],
  ["a web page's codes", /&quot;/g, '"'],
  ["a web page's codes", /&gt;/g, '>'],
  ["a web page's codes", /&lt;/g, '<'],
  ["a web page's codes", /&amp;/g, '&'],
  ["a web page's codes", /&nbsp;/g, ' '],
  ['a mathematical sign', /≥/g, '>='],
  ['a mathematical sign', /≤/g, '<='],
  ['a mathematical sign', /≠/g, '!='],
];

/** Whatever else goes wrong on a line follows from the way that it was written. */
// prettier-ignore
const consequences: RuleId[] = [
  'syntax', 'name', 'queue', 'conditional', 'bad-expression', 'bad-value', 'bad-arguments', 'bad-environment',
  'missing-program', 'missing-input', 'missing-file', 'missing-folder', 'misspelt-command', 'misspelt-value',
  'unquoted-attribute', 'argument-quotes', 'size-spelling', 'joined-variables',
];

export const pastedCharacters: Rule = {
  id: 'pasted-characters',
  severity: 'warning',
  step: 'text',
  description: 'Curly quotes, long dashes, no-break and invisible spaces',
  fix: 'Plain characters',
  replaces: consequences,
  *check({ doc }) {
    for (const at of doc.statements) {
      // The rows of a list are data, and so is the text of a label.
      if (at.kind === 'comment' || (at.kind === 'queue' && at.continues)) continue;
      const isLabel =
        at.kind === 'command' &&
        (/^(?:batch_name|description)$/.test(at.key) || (/^my\.|_reason$/.test(at.key) && /^"[^"]*"$/.test(at.value)));
      const text = written(doc, at.range);
      if (isLabel || !/[^\t-~]|&\w+;/.test(text)) continue;
      const found = lookalikes.filter(([, pattern]) => text.search(pattern) >= 0);
      if (!found.length) continue;
      let plain = found.reduce((result, [, pattern, insert]) => result.replace(pattern, insert), text);
      const [, start, value] = /^(arguments\s*=\s*)(.*)$/i.exec(plain) ?? [];
      if (value && !parseArguments(value).ok) plain = start + formatArguments(repairedArguments(value));
      if (at.kind === 'command' && singlePaths.includes(at.key)) plain = plain.replace(/(=\s*)"(.*)"$/, '$1$2');
      const names = listInWords([...new Set(found.map(([name]) => name))]);
      yield {
        at,
        message: `This line has ${names}, as text from Word, e-mail or a web page often does. HTCondor and most programs know only the plain characters.`,
        fixes: [replacing('Use plain characters', at.range, plain)],
      };
    }
  },
};

const QUOTED_LINE = /^(?:>\s*)+(?:$|#|[+\w.]+\s*=(?![=?!])|queue\b)/i;

function* wrapped(doc: SubmitDocument): Generator<Finding> {
  const all = wrappedLines(doc);
  if (!all[0]) return;
  yield {
    at: all[0].rest,
    covers: all.map(({ range }) => range),
    message: wrappedInWords(all.length),
    fixes: [{ label: JOIN_LABEL, edits: all.flatMap(({ joins }) => joins) }],
  };
}

export const pastedLines: Rule = {
  id: 'pasted-lines',
  severity: 'warning',
  step: 'text',
  description: 'An e-mail’s `>` marks, wrapped lines or rows, `REM`',
  fix: 'Remove the marks; **Join the wrapped lines**, all at once; `#`',
  replaces: ['syntax'],
  *check({ doc, expansion }) {
    const everything = { from: 0, to: doc.text.length };
    const unread = doc.statements.filter(
      (at) => at.kind === 'invalid' && expansion.diagnostics.some(({ line }) => line === at.line),
    );
    const quoted = unread.filter((at) => QUOTED_LINE.test(written(doc, at.range)));
    if (!quoted[0]) yield* wrapped(doc);
    else {
      const marks = [...matchesIn(doc, everything, /^[ \t]*(?:>(?!=)[ \t]?)+/gm)];
      yield {
        at: quoted[0],
        covers: [everything],
        message: 'The > at the start of this line is the mark of a quoted e-mail, which HTCondor cannot read.',
        fixes: [{ label: 'Remove the > marks', edits: marks.map(([, range]) => ({ ...range, insert: '' })) }],
      };
    }
    for (const at of unread) {
      const text = written(doc, at.range);
      if (!FOREIGN_COMMENT.test(text)) continue;
      const comment = text.replace(/^(?:\/\/|;+|::|rem)/i, '#');
      yield { at, message: 'A comment starts with # here.', fixes: [replacing('Use #', at.range, comment)] };
    }
  },
};

export const trailingComment: Rule = {
  id: 'trailing-comment',
  severity: 'warning',
  step: 'text',
  description: 'A comment that becomes part of the value: `request_cpus = 2 # cores`',
  fix: 'Move it above',
  replaces: consequences,
  *check({ doc }) {
    for (const at of doc.statements) {
      const isPlain = at.kind === 'command' ? at.block === undefined : at.kind === 'queue' && !at.continues;
      if (!isPlain || (at.kind === 'command' && at.key === 'shell')) continue;
      const text = written(doc, at.range);
      if (!text.includes('#')) continue;
      const masked = text.replace(/"[^"\n]*"|^\s*#.*/gm, (part) => '_'.repeat(part.length));
      // In free text, "case #2" and "#ff0000" are data.
      const isFree = at.kind === 'command' && (!commandTable.has(at.key) || freeText.test(at.key));
      const start = (isFree ? /(?<![ \t])[ \t]+#+(?:[ \t].*|[a-z]+ .*|)$/i : /(?<![ \t])[ \t]*#.*$/).exec(
        masked,
      )?.index;
      if (start === undefined) continue;
      const comment = text.slice(start).trim();
      yield {
        at,
        range: { from: at.range.to - comment.length, to: at.range.to },
        message:
          'A # starts a comment only at the start of a line. Here it and the words after it are part of the value.',
        fixes: [replacing('Move the comment above', at.range, comment + doc.eol + text.slice(0, start))],
      };
    }
  },
};

const freeText =
  /^(?:arguments|environment|batch_name|description|executable|input|output|error|log|initialdir)$|_(?:files|image|remaps)$/;

export const finalBackslash: Rule = {
  id: 'final-backslash',
  severity: 'warning',
  step: 'text',
  description: 'A line that swallows the next: `initialdir = C:\\runs\\`',
  fix: '`\\$(NIL)`',
  replaces: ['no-queue', ...consequences],
  *check({ doc }) {
    for (const at of commandsOf(doc)) {
      const joins =
        /(?<=(.))\\(?=[ \t\r]*\n[ \t]*(?:(queue)(?:\s|$)|(\+?[\w.]+)([ \t]*)=(?![=?!])|(#.*[^\\\s])\s*$))/gim;
      for (const [[, before, queue, name, space, comment], range] of matchesIn(doc, at.range, joins)) {
        const isCommand = name && (name.startsWith('+') || commandTable.has(commandKey(name)));
        const isPath = !/[\s,;]/.test(before!);
        // Arguments such as log=run.txt are often listed one to a line.
        if (name && !(isCommand ? space || isPath || !/^(?:arguments|environment)$/.test(at.key) : space && isPath))
          continue;
        const swallowed = comment
          ? 'the comment below, which cuts the value short'
          : `the "${queue ?? name}" line below`;
        const keep = replacing('Keep the \\ as text', range, '\\$(NIL)');
        const remove = replacing('Remove the \\', range, '');
        const next = doc.text.slice(range.to).search(/(?<=#.*\S)[ \t\r]*\n/) + range.to;
        const carryOn = replacing('Continue after the comment', { from: next, to: next }, ' \\');
        yield {
          at,
          range,
          message: `A \\ at the end of a line joins the next line to it, so this one swallows ${swallowed}.`,
          fixes: isPath ? [keep, remove] : comment ? [carryOn, remove] : [remove],
        };
      }
    }
  },
};

/** Commands whose value another program reads, by rules of its own. */
const passedOn = /^(?:arguments|environment|env|shell|batch_name|description)$|_(?:args|arguments)$/;

function strayIn(at: Command, doc: SubmitDocument): Finding | undefined {
  const text = written(doc, at.valueRange);
  const finding = (message: string, label: string, range = at.valueRange, insert = ''): Finding => ({
    at,
    message,
    fixes: [replacing(label, range, insert)],
  });
  const from = (index: number): typeof at.range => ({ from: at.valueRange.from + index, to: at.valueRange.to });

  if (text.startsWith('=') && at.valueRange.from === doc.text.indexOf('=', at.nameRange.to) + 1) {
    const second = { from: at.valueRange.from, to: at.valueRange.from + 1 };
    return finding('One = sets a command. The second becomes part of the value.', 'Use one =', second);
  }
  if (passedOn.test(at.key)) return undefined;
  const masked = text.replace(/"[^"\n]*"/g, (part) => '_'.repeat(part.length));
  const next = [...masked.matchAll(/;?(?<![ \t])[ \t]+(\w+)[ \t]*=(?![=?!])/g)].find(
    ([, name], index) => !index && commandTable.has(commandKey(name!)),
  );
  if (next && /^[^\s([]+$/.test(masked.slice(0, next.index))) {
    const rest = doc.eol + text.slice(next.index).replace(/^[;\s]+/, '');
    const message = `Each command needs its own line. Here "${next[1]} =" is part of the value of ${at.name}.`;
    return finding(message, 'Split the line', from(next.index), rest);
  }
  const isPath = singlePaths.includes(at.key);
  // An expression may have // comments and, between brackets, semicolons.
  const comment = isPath
    ? /(?<![ \t])[ \t]+(?:\/\/|;)[ \t]+(.+)$/.exec(masked)
    : /^request_/.test(at.key) && /(?<=^[\w. ]+)(?<![ \t])[ \t]*;[ \t]*(\w.*)$/.exec(masked);
  if (comment) {
    const moved = `# ${comment[1]}${doc.eol}${written(doc, { from: at.range.from, to: from(comment.index).from })}`;
    const message = 'A comment needs a line of its own, starting with #. Here it is part of the value.';
    return finding(message, 'Move the comment above', at.range, moved);
  }
  const end = (isPath ? /[;,]$/ : /^request_|^transfer_\w+_files$/.test(at.key) ? /;$/ : undefined)?.exec(text);
  if (!end) return undefined;
  const message = `A line needs no ${end[0]} at its end. This one becomes part of the value.`;
  return finding(message, `Remove the ${end[0]}`, from(end.index));
}

export const strayText: Rule = {
  id: 'stray-text',
  severity: 'warning',
  step: 'text',
  description: '`output == a`, a final `;`, or two commands on a line',
  fix: 'Remove it, or split the line',
  replaces: consequences,
  check: ({ doc }) =>
    commandsOf(doc)
      .filter(({ key }) => commandTable.has(key))
      .flatMap((at) => strayIn(at, doc) ?? []),
};

/** A name may have spaces, so only an interpreter's script, words after a program's ending, or an option show where it stops. */
function programIn(value: string): string | undefined {
  const [first = '', second = ''] = value.split(/\s+/);
  if (interpreterNamed(first) && interpreterFor(second)) return first;
  return (
    /^"[^"]+"(?=\s+\S)/.exec(value)?.[0] ??
    /^(?:cmd|start)(?=\s+\/\w)/i.exec(value)?.[0] ??
    /^.+?\.(?:exe|bat|cmd|sh|py)(?=\s+[^\s#])/i.exec(value)?.[0] ??
    /^\S+(?=\s+--?[a-z])/i.exec(value)?.[0]
  );
}

export const programWithArguments: Rule = {
  id: 'program-with-arguments',
  severity: 'warning',
  step: 'program',
  description: 'Arguments in the program’s name: `executable = python fit.py`',
  fix: 'Move words to `arguments`',
  replaces: ['missing-program', 'missing-file', 'script-on-windows', 'quoted-path', 'program-on-path'],
  *check(subject) {
    const { doc, first } = subject;
    for (const at of commandsOf(doc, 'executable')) {
      const program = programIn(at.value);
      if (!program) continue;
      const [name, words] = [program.replaceAll('"', ''), at.value.slice(program.length).trim()];
      const moved = replacing('Move the words to arguments', at.valueRange, `${name}${doc.eol}arguments = ${words}`);
      const whole = at === first?.job.source('executable') ? pathFix(subject) : [];
      yield {
        at,
        range: at.valueRange,
        message: `The whole line is taken as the program's file name. Name only ${name} here, and put ${words} in arguments.`,
        fixes: whole.length > 0 || commandsOf(doc, 'arguments').length > 0 ? whole : [moved],
      };
    }
  },
};
