import { interpreterFor, interpreterNamed } from '../../builders/program-interpreters.ts';
import { commandTable } from '../../submit/command-table.ts';
import { commandKey } from '../../submit/commands.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import type { Finding, Rule } from '../rule.ts';
import { pathFix } from '../job/starts.ts';
import { consequences } from './pasted.ts';
import { singlePaths } from './quoting.ts';
import { commandsOf, replacing, written } from './support.ts';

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
