import { isPipe, verbOf } from './commands.ts';
import { hasMacro, listsOf, PURPOSE, stepText, variableFor, type ScriptStep } from './script-steps.ts';
import { isControl } from './text.ts';
import { wordOf, type ShellToken, type WordPart } from './words.ts';

const quoted = (text: string): string =>
  /^[\p{L}\w%+,./:=@-]*$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

function spellPart(part: WordPart): string {
  if (part.kind === 'macro') return `"\${${variableFor(part.text)}}"`;
  if (part.kind === 'variable') return `"\${${part.name}}"`;
  if (part.kind === 'code') return /^(?:\$[^']|`)/.test(part.text) ? `"${part.text}"` : part.text;
  return part.kind === 'text' ? quoted(part.text) : part.text;
}

const spell = (word: ShellToken): string =>
  word.raw && !hasMacro(word) ? word.raw : word.parts.map(spellPart).join('') || "''";

function commandText(step: ScriptStep, isOwn: boolean): string {
  const assignments = step.assignments.map(({ name, value }) => `${name}=${spell(wordOf(value))}`);
  const exports = step.words.length === 0 && (!isOwn || step.tokens[0]!.text === 'export');
  // On Windows mkdir makes the folders on the way too.
  const words =
    !isOwn && verbOf(step) === 'mkdir' ? [wordOf('mkdir'), wordOf('-p'), ...step.words.slice(1)] : step.words;
  const text = stepText({ ...step, words }, spell);
  return [...(exports ? ['export'] : []), ...assignments, text].join(' ').trim();
}

/** A bare `wait` forgets how the commands ended. */
const WAIT = 'for each in $started; do wait "$each"; done; started=';

/** `head` stops reading, which ends the command before it with 141. That is no failure. */
const FORGIVE_HEAD = ' || { code=$?; [ $code = 141 ] || exit $code; }';

/** Files that come from Windows arrive without the right to run. */
function permit(programs: readonly ShellToken[]): string[] {
  const sent = new Set(programs.filter(({ text }) => /^[\p{L}\w.][^=()]*\//u.test(text)).map(spell));
  return sent.size > 0 ? [`chmod -f +x ${[...sent].join(' ')} || true`] : [];
}

const isCase = ({ words }: ScriptStep): boolean => /^[^(]+\)$/.test(words[0]?.raw ?? '');

/** `macros` are the submit file's. `isOwn` says that the steps were typed for this shell. */
export function shellScript(steps: readonly ScriptStep[], macros: readonly string[], isOwn: boolean): string[] {
  const withVariables = (text: string): string =>
    macros.reduce((result, macro) => result.replaceAll(macro, () => `\${${variableFor(macro)}}`), text);
  const isBackground = (step: ScriptStep): boolean => isOwn && step.joint === '&';
  const hasBackground = steps.some(isBackground);
  const lists = listsOf(steps, ({ joint }) => !isPipe(joint) && joint !== '&&' && joint !== '||');
  // No line can go before a branch of `case`.
  const inClauses = steps.filter((step) => isCase(step) || isControl(verbOf(step), 'posix'));

  let depth = 0;

  const body = lists.flatMap((list) => {
    const last = list.at(-1)!;
    const start = list[0]!.tokens[0]!.raw;
    const isTest = isControl(start, 'posix') || /^(?:test|\[\[?)$/.test(start);
    // `set -e` passes over a failure in the middle of an && list, so each command gets a line of its own.
    const canPart = !isTest && !isBackground(last) && !last.document && list.every(({ joint }) => joint !== '||');
    return listsOf(list, ({ joint }) => canPart && joint === '&&').flatMap((line) => {
      const texts = line.map((step, index) => {
        const isWait = hasBackground && step.words.length === 1 && verbOf(step) === 'wait';
        const text = isWait ? WAIT : commandText(step, isOwn);
        const enter = index && step.enter ? `cd ${spell(step.enter)} && ` : '';
        return enter + text + (index < line.length - 1 ? ` ${step.joint}` : '');
      });
      const { joint, document } = line.at(-1)!;
      const ending = isBackground(line.at(-1)!) ? ' & started="$started $!"' : joint === ';;' ? ' ;;' : '';
      const isCutShort = canPart && line.slice(1).some((step) => verbOf(step) === 'head');
      if (/^(?:done|fi|esac)$/.test(start)) depth--;
      const indent = '  '.repeat(Math.max(0, /^(?:else|elif|then|do)$/.test(start) ? depth - 1 : depth));
      if (/^(?:for|while|until|if|case)$/.test(start)) depth++;
      const lines = [
        ...(line[0]!.enter ? [`cd ${spell(line[0]!.enter)}`] : []),
        ...permit(line.flatMap(({ words }) => words.slice(0, 1))),
        texts.join(' ') + (isCutShort ? FORGIVE_HEAD : '') + ending,
      ];
      return [...lines.map((text) => indent + text), ...(document ? [document] : [])];
    });
  });

  // `module` and `conda` are set up by logging in.
  const verbs = steps.map(verbOf);
  const options = verbs.includes('module') || verbs.includes('conda') ? ' -l' : '';
  return [
    `#!/bin/bash${options}`,
    `# ${PURPOSE}`,
    'set -eo pipefail',
    'export PATH',
    ...permit(inClauses.flatMap(({ words }) => words.slice(1, 2))),
    ...(verbs.includes('conda') ? ['eval "$(conda shell.bash hook)"'] : []),
    '',
    ...body.map(withVariables),
    ...(isBackground(steps.at(-1)!) ? [WAIT] : []),
  ];
}
