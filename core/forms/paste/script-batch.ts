import { isBatchFile } from '../../submit/paths.ts';
import { mayExpandToWords } from '../field-text.ts';
import { isPipe, verbOf } from './commands.ts';
import { hasMacro, listsOf, PURPOSE, stepText, variableFor, type ScriptStep } from './script-steps.ts';
import { isBuiltIn, isControl } from './text.ts';
import { wordOf, type ShellToken, type WordPart } from './words.ts';

/** Unlike `if errorlevel 1` it sees the negative code of a crash, and unlike %errorlevel% it works inside brackets. */
const CHECK = ' || goto failed';

/** A word as it was typed. A batch file loses a lone %, and `call`, which reads its line twice, halves them again. */
function keepPercents({ raw, parts }: ShellToken, isCalled: boolean): string {
  const filled = parts.filter(({ kind }) => kind === 'variable' || kind === 'code').map(({ text }) => text);
  const patterns = filled.map((text) => `(${text.replace(/[^\w%]/g, '\\$&').replace(/^%%/, '%%?')})`);
  return raw.replace(
    new RegExp([...patterns, '%%?'].join('|'), 'g'),
    (_, ...groups: unknown[]) => filled.find((__, index) => groups[index]) ?? (isCalled ? '%%%%' : '%%'),
  );
}

function spellPart(part: WordPart, isCalled: boolean): string {
  const percent = isCalled ? '%%' : '%';
  if (part.kind === 'macro') return percent + variableFor(part.text) + percent;
  if (part.kind === 'variable') return `%${part.name === 'HOME' ? 'USERPROFILE' : part.name}%`;
  return part.kind === 'code' ? part.text : part.text.replaceAll('%', percent + percent);
}

/** A doubled quote means a quote to the program, and leaves cmd.exe inside the quotes. */
function spell(word: ShellToken, isCalled: boolean): string {
  if (word.raw && !hasMacro(word)) return keepPercents(word, isCalled);
  const text = word.parts.map((part) => spellPart(part, isCalled)).join('');
  const needsQuotes = word.parts.some(({ kind, text }) =>
    kind === 'macro' ? mayExpandToWords(text) : kind === 'variable' || /[\s"&|<>^(),;]/.test(text),
  );
  if (text && !needsQuotes) return text;
  // Solvers that are batch files look for `job=` outside the quotes.
  const [, option = '', value = ''] = /^([\w/-]+=)?([^]*)$/.exec(text)!;
  return `${option}"${value.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
}

/** echo prints any quotes, so signs get carets, and a macro's value is filled in after cmd.exe has looked for signs. */
function echoLines(step: ScriptStep): string[] {
  const isDelayed = step.words.some(hasMacro);
  const escape = (text: string): string => text.replace(/[&|<>^()]/g, '^$&').replaceAll('%', '%%');
  const spellEchoed = (word: ShellToken, index: number): string => {
    if (index < 0) return spell(word, false);
    const inText = (text: string): string => (isDelayed ? text.replaceAll('!', '^^!') : text);
    const macros = word.parts.filter(({ kind }) => kind === 'macro');
    const typed = word.raw
      ? keepPercents(word, false)
      : word.parts
          .map((part) =>
            part.kind === 'text' ? escape(part.text) : part.kind === 'macro' ? part.text : spellPart(part, false),
          )
          .join('');
    return macros.reduce(
      (text, macro) => text.replaceAll(macro.text, () => `!${variableFor(macro.text)}!`),
      inText(typed),
    );
  };
  // With the file first, no space ends the line, and a last digit is not taken for a stream.
  const line =
    `${stepText({ ...step, words: [] }, spellEchoed)} ${stepText({ ...step, redirections: [] }, spellEchoed)}`.trim();
  return isDelayed ? ['setlocal enabledelayedexpansion', line, 'endlocal'] : [line];
}

/** Without `call`, control never comes back from another batch file, and a bare name such as `abaqus` may be one. */
function needsCall(step: ScriptStep): boolean {
  const verb = verbOf(step);
  if (isBatchFile(verb)) return true;
  if (/\.(?:exe|com)$/.test(verb) || isBuiltIn(verb, 'cmd') || isControl(verb, 'cmd')) return false;
  return !step.words.some(({ text }) => text.includes('^'));
}

/** Quotes that were typed in a value are part of it. */
function setText({ assignments, tokens }: ScriptStep, isOwn: boolean): string {
  if (isOwn && /^@?set$/i.test(tokens[0]!.raw) && !tokens.some(hasMacro))
    return tokens
      .map((token) => token.gap + spell(token, false))
      .join('')
      .trim();
  return assignments
    .map(({ name, value }) => `set "${name}=${value.map((part) => spellPart(part, false)).join('')}"`)
    .join(' & ');
}

function programText(step: ScriptStep, isOwn: boolean): string {
  const verb = verbOf(step);
  const isCalled = needsCall(step);
  const words = step.words.filter(({ text }) => isOwn || verb !== 'mkdir' || text !== '-p');
  const redirections = step.redirections.flatMap(({ operator, target }) =>
    operator.startsWith('&>')
      ? [{ operator: operator.slice(1), target }, { operator: '2>&1' }]
      : [{ operator, target }],
  );
  // As in `if exist wing.dat run.bat`.
  const inner = words.findIndex(
    ({ text }, index) =>
      /^(?:if|for)$/.test(verb) && isBatchFile(text) && !/^(?:call|exist)$/i.test(words[index - 1]!.raw),
  );
  const text = stepText({ ...step, words, redirections }, (word, index) =>
    inner > 0 && index === inner ? `call ${spell(word, true)}` : spell(word, isCalled && index >= 0),
  );
  return isCalled ? `call ${text}` : text;
}

function commandText(step: ScriptStep, isOwn: boolean): string {
  return [setText(step, isOwn), step.words.length > 0 && programText(step, isOwn)].filter(Boolean).join(' & ');
}

function bracketsIn({ tokens }: ScriptStep): number {
  const bare = tokens.map(({ raw }) => raw.replace(/"[^"]*"|\^./g, '')).join('');
  return bare.split('(').length - bare.split(')').length;
}

/** A pipe would pass on the exit code of its last command alone, so a file stands in for it. */
function pipeLines(pipe: ScriptStep[], isOwn: boolean): string[] {
  const file = (index: number): ShellToken => wordOf(`perch-pipe-${index + 1}.txt`);
  const lines = pipe.map((step, index) => {
    const redirections = [
      ...(index > 0 ? [{ operator: '<', target: file(index - 1) }] : []),
      ...(index < pipe.length - 1 ? [{ operator: step.joint === '|&' ? '&>' : '>', target: file(index) }] : []),
      ...step.redirections,
    ];
    return verbOf(step) === 'echo'
      ? echoLines({ ...step, redirections })
      : commandText({ ...step, redirections }, isOwn) + CHECK;
  });
  return [...lines.flat(), 'del perch-pipe-*.txt'];
}

const cdText = (way: ShellToken): string => `cd ${spell(way, false)}`;

function canFail(line: ScriptStep[], text: string): boolean {
  if (verbOf(line[0]!) === 'if') return !/errorlevel|\b(?:set|echo|exit|goto|mkdir|md)\b/i.test(text);
  return !/^(?:|set|setlocal|endlocal|echo\b.*|exit|goto|title|chcp|mkdir|md|[():].*|else)$/.test(verbOf(line.at(-1)!));
}

/** One command, a pipe, or steps that must stay on one line. `isChecked` is false where the user's next line judges it. */
function linesOf(line: ScriptStep[], isOwn: boolean, isChecked: boolean): string[] {
  const first = line[0]!;
  if (first.enter)
    return [cdText(first.enter) + CHECK, ...linesOf(line.with(0, { ...first, enter: undefined }), isOwn, isChecked)];
  // A variable is filled in as its line is read, so it is set on the line before.
  if (first.words.length > 0 && first.assignments.length > 0)
    return [setText(first, isOwn), ...linesOf(line.with(0, { ...first, assignments: [] }), isOwn, isChecked)];
  const isPlain = !isControl(verbOf(first), 'cmd') && line.slice(0, -1).every(({ joint }) => isPipe(joint));
  if (isPlain && line.length > 1) return pipeLines(line, isOwn);
  if (isPlain && verbOf(first) === 'echo' && !bracketsIn(first)) return echoLines(first);

  const texts = line.flatMap((step) => [
    ...(step.enter ? [cdText(step.enter), '&&'] : []),
    commandText(step, isOwn),
    step.joint,
  ]);
  const text = texts.slice(0, -1).join(' ');
  if (!isChecked || !canFail(line, text)) return [text];
  // robocopy says "files were copied" with exit code 1.
  return verbOf(line.at(-1)!) === 'robocopy' ? [text, 'if errorlevel 8 goto failed'] : [text + CHECK];
}

/** `isOwn` says that the steps were typed for cmd.exe. */
export function batchScript(steps: readonly ScriptStep[], isOwn: boolean): string[] {
  const lines = listsOf(steps, ({ joint }) => joint === '\n' || joint === ';' || (!isOwn && joint === '&')).flatMap(
    (list) => {
      const isTogether = list.some((step) => step.joint === '||' || isControl(verbOf(step), 'cmd'));
      return listsOf(list, ({ joint }) => !isTogether && !isPipe(joint));
    },
  );
  let depth = 0;
  const body = lines.flatMap((line, place) => {
    const isJudged = lines[place + 1]?.[0]!.tokens.some(({ raw }) => /errorlevel/i.test(raw));
    const opened = line.reduce((sum, step) => sum + bracketsIn(step), 0);
    const indent = '  '.repeat(Math.max(0, Math.min(depth, depth + opened)));
    depth += opened;
    return linesOf(line, isOwn, !opened && !isJudged).map((text) => indent + text);
  });

  const readsAsUtf8 = body.some((line) => /\P{ASCII}/u.test(line)) ? ['chcp 65001 >nul'] : [];
  // Doubled, a quote in a value can't end the quotes that it stands in.
  const quotable = new Set(body.join('\n').match(/(?<="[^"\n]*%)JOB_(?!(?:PROCESS|CLUSTER)%)\w+(?=%)/g));
  const guards = [...quotable].map((name) => `if defined ${name} set "${name}=%${name}:"=""%"`);
  return [
    '@echo off',
    `rem ${PURPOSE}`,
    ...readsAsUtf8,
    ...guards,
    '',
    ...body,
    'exit /b 0',
    '',
    ':failed',
    'exit /b %errorlevel%',
  ];
}
