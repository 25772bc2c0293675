// What the user should know about pasted commands before using them.
import { listInWords } from '../words.ts';
import { partsOf } from './command-line-commands.ts';
import type { CommandChoices } from './command-line-edits.ts';
import { unsentResultFolders, type Survey } from './command-line-survey.ts';
import { wordOf } from './command-line-words.ts';
import type { Pasted } from './command-line.ts';
import { adapted } from './program-interpreters.ts';
import { systemNames } from './program-launcher.ts';

export interface Note {
  tone: 'info' | 'warning';
  text: string;
}

/** Variables that every job has, or that the shell itself keeps. */
const alwaysSet =
  /^(?:PATH|PWD|CD|TEMP|TMP|TMPDIR|RANDOM|ERRORLEVEL|DATE|TIME|WINDIR|SystemRoot|ProgramFiles.*|_CONDOR.*)$/i;

function unsetVariables({ commands, isForOwnShell }: Pasted, { commands: surveyed }: Survey): string[] {
  const set = commands.flatMap(({ assignments }) => assignments.map(({ name }) => name.toUpperCase()));
  const replaced = surveyed.flatMap(({ arrivals }) => [...arrivals.keys()]);
  const unset = commands
    .flatMap(partsOf)
    .filter((part) => part.kind === 'variable' && !alwaysSet.test(part.name) && !set.includes(part.name.toUpperCase()))
    .map(({ text }) => text)
    .filter((text) => !replaced.some((path) => path.startsWith(text)));
  // A loop sets variables of its own, which are seldom in capitals.
  return [...new Set(unset)].filter((text) => !isForOwnShell || !/[a-z]/.test(text.replace(/^\$env:/i, '')));
}

function lacking(
  pasted: Pasted,
  { lostFolder, program, absent }: Survey,
  { place }: CommandChoices,
): string | undefined {
  if (lostFolder) return `${lostFolder} is not on this computer. Change the folder to the one that has the files.`;

  const missing = pasted.line && place === 'sent' && !program.isHere ? program.path : absent[0];
  return missing && `${missing} was not found. Change the folder, or browse for it afterwards.`;
}

export function pasteNotes(pasted: Pasted, survey: Survey, choices: CommandChoices): Note[] {
  const { system } = choices;
  const unset = unsetVariables(pasted, survey);
  const [unmade] = unsentResultFolders(survey, choices.inputs);
  const warnings = [
    lacking(pasted, survey, choices),
    pasted.line &&
      unmade &&
      `The machine has no folder ${unmade} to write into. If the program does not make it, put "mkdir ${unmade} &&" before the command.`,
    survey.system && survey.system !== system && `This looks like a command for ${systemNames[survey.system]}.`,
    unset.length > 0 &&
      `The machine fills in ${listInWords(unset)}, and does not have your value. Type the value instead.`,
  ];
  const changes = pasted.commands.flatMap(({ words: [program, ...args] }) =>
    program ? adapted(program.text, args, system, wordOf).notes : [],
  );
  const notes = [
    !pasted.line && `This takes a shell, so Perch makes a script of it for ${systemNames[system]} machines.`,
    ...pasted.notes,
    ...(pasted.line?.notes ?? []),
    ...new Set(changes),
  ];
  const inTone = (tone: Note['tone'], texts: (string | false | undefined)[]): Note[] =>
    texts.flatMap((text) => (text ? [{ tone, text }] : []));
  return [...inTone('warning', warnings), ...inTone('info', notes)];
}
