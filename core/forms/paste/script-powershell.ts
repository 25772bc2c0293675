import { isPipe, verbOf } from './commands.ts';
import { hasMacro, listsOf, PURPOSE, stepText, variableFor, type ScriptStep } from './script-steps.ts';
import { isBuiltIn, isControl } from './text.ts';
import { wordOf, type ShellToken, type WordPart } from './words.ts';

const CHECK = 'if ($LASTEXITCODE) { exit $LASTEXITCODE }';

function spellPart(part: WordPart): string {
  if (part.kind === 'macro') return `\${env:${variableFor(part.text)}}`;
  if (part.kind === 'variable') return `\${env:${part.name}}`;
  return part.kind === 'code' ? part.text : part.text.replace(/[`"$]/g, '`$&');
}

function spell(word: ShellToken): string {
  if (word.raw && !hasMacro(word)) return word.raw;
  const text = word.parts.map(spellPart).join('');
  return /^(?:-\w+|[\p{L}\w.\\/][\p{L}\w.\\/:=-]*)$/u.test(text) ? text : `"${text}"`;
}

function commandText(step: ScriptStep): string {
  const sets = step.assignments.map(
    ({ name, value }) => `$env:${name} = "${wordOf(value).parts.map(spellPart).join('')}"`,
  );
  const text = stepText(step, spell);
  // A program in quotes is only a string until & runs it.
  return [...sets, ...(text ? [/^["']/.test(text) ? `& ${text}` : text] : [])].join('; ');
}

/** For Windows PowerShell 5.1, which has no && or ||. */
export function powerShellScript(steps: readonly ScriptStep[], macros: readonly string[]): string[] {
  let joint = '';
  const body = listsOf(steps, (step) => !isPipe(step.joint)).flatMap((pipe) => {
    const [first, last] = [pipe[0]!, pipe.at(-1)!];
    const text = pipe.map(commandText).join(' | ');
    const isFallback = joint === '||';
    ({ joint } = last);
    const startsProgram = pipe.some(
      (step) =>
        step.words.length > 0 && !isBuiltIn(verbOf(step), 'powershell') && !isControl(verbOf(step), 'powershell'),
    );
    // A block on one line is checked at its own end, so that a loop stops too.
    const checked = text.replace(
      /(?<=^(?:for|foreach|while|if)\b.*[^{\s]) *\}$|(?<=\b(?:ForEach-Object|foreach|%) \{.*) \}$/i,
      () => `; ${CHECK} }`,
    );
    return [
      ...(first.enter ? [`Set-Location ${spell(first.enter)}`] : []),
      isFallback ? `if ($LASTEXITCODE) { ${text} }` : checked,
      ...(startsProgram && joint !== '||' && !/[{(]$/.test(text) ? [CHECK] : []),
    ];
  });
  const withVariables = (line: string): string =>
    macros.reduce((text, macro) => text.replaceAll(macro, () => `\${env:${variableFor(macro)}}`), line);
  return [`# ${PURPOSE}`, "$ErrorActionPreference = 'Stop'", '', ...body.map(withVariables), 'exit $LASTEXITCODE'];
}
