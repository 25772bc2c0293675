import type { SubmitDocument } from '../submit/document.ts';
import { setCommands } from '../submit/edit.ts';
import { literal } from '../submit/literal.ts';
import { isAbsolute, isBatchFile, isInside, relative, resolve } from '../submit/paths.ts';
import type { Edit } from '../text.ts';
import { mayExpandToWords } from './field-text.ts';
import { withSlashes } from './command-line-files.ts';
import { atTheJob, type Survey } from './command-line-survey.ts';
import type { CommandLine } from './command-line.ts';
import { pathForJobs, type Home } from './files-location.ts';
import { inputsValue, pathValue, withInputs } from './files.ts';
import { environmentValue, readEnvironment, type EnvironmentRow } from './program-arguments.ts';
import { adapted, fileName } from './program-interpreters.ts';
import { getsQuotes, launchers, withCarets, type System } from './program-launcher.ts';
import { inputsBesideMain, scriptStart } from './program-script.ts';
import { programValue, startValues, type ProgramPlace, type Start, type Values } from './program.ts';
import { runMacros } from './runs.ts';

/** What the user decided about pasted commands. */
export interface CommandChoices {
  system: System;
  place: ProgramPlace;
  /** Of the survey's files, those to send. */
  inputs: string[];
}

/** Whoever types $(Process) means the macro. Any other $( is the program's own business. */
export const pastedMacros = (doc: SubmitDocument): string[] => runMacros(doc).map(({ macro }) => macro);

function live(value: string, doc: SubmitDocument): string {
  return pastedMacros(doc).reduce((text, macro) => text.replaceAll(literal(macro), () => macro), value);
}

/** Adds real files to the inputs, in place of the script that was run before. */
export function inputValues(doc: SubmitDocument, paths: readonly string[], home: Home): Values {
  const entries = withInputs(
    inputsBesideMain(doc),
    paths.map((path) => pathForJobs(doc, home, path)),
  );
  return { transfer_input_files: inputsValue(doc, [...new Set(entries.map((entry) => live(entry, doc)))]) };
}

export function environmentValues(doc: SubmitDocument, rows: readonly EnvironmentRow[], home: Home): Values {
  if (rows.length === 0) return {};
  const added = new Map(rows.map((row) => [row.name, row]));
  const kept = readEnvironment(doc, home.platform)?.filter(({ name }) => !added.has(name)) ?? [];
  return { environment: environmentValue([...kept, ...added.values()], doc) };
}

/** HTCondor can't start a batch file whose arguments need quotes, but cmd.exe can. `path` is the batch file as the job finds it. */
export function batchStart(path: string, args: Start['args']): Start {
  const { executable, options } = launchers.windows;
  const file = isAbsolute(path) ? path : `.\\${path}`;
  // cmd.exe drops a quote that comes first.
  const words = [...options, ...(getsQuotes(file) ? ['call'] : []), file];
  return { program: executable, place: 'installed', args: [...words.map((text) => ({ text })), ...args] };
}

/** Replaces the program and its arguments, and adds to the environment and the inputs. */
export function applyCommandLine(
  doc: SubmitDocument,
  line: CommandLine,
  survey: Survey,
  { system, place, inputs }: CommandChoices,
  home: Home,
): Edit[] {
  const word = (text: string): string => live(literal(`"${text}"`).slice(1, -1), doc);
  const absolute = (path: string): string => resolve(survey.folder, path, home.platform);
  const typed = survey.program.path;
  const isBatch = system === 'windows' && isBatchFile(typed);
  const args = line.args.map((argument) => {
    const there = atTheJob(argument, survey.commands[0]!, inputs);
    const text = word(system === 'linux' ? withSlashes(there) : there);
    return { text: isBatch ? withCarets(text) : text, written: argument ? undefined : "''" };
  });

  const isSent = place === 'sent';
  const name = literal(isSent ? fileName(typed) : typed);
  const needsCmd = isBatch && args.some(({ text }) => getsQuotes(text) || mayExpandToWords(text));
  const runsItself = system === 'linux' && (survey.system === 'linux' || !isSent) && /\.sh$/i.test(typed);
  const indirect = needsCmd
    ? batchStart(name, adapted(name, args, system, (text) => ({ text })).args)
    : runsItself
      ? undefined
      : scriptStart(name, args, system, isSent);
  const program = live(isSent ? programValue(absolute(typed), home) : name, doc);
  const sent = [...(indirect && isSent ? [typed] : []), ...inputs].map(absolute);
  const values: Values = {
    ...startValues(doc, indirect ?? { program, place, args }, system),
    ...environmentValues(
      doc,
      line.environment.map(({ name, value }) => ({ name, value: word(value) })),
      home,
    ),
    ...inputValues(doc, indirect ? sent : sent.filter((path) => path !== absolute(typed)), home),
  };
  if (line.input) values.input = live(pathValue(pathForJobs(doc, home, absolute(line.input))), doc);
  for (const stream of ['output', 'error'] as const) {
    const path = line[stream];
    const isOwn = path && isAbsolute(path) && isInside(survey.folder, path, home.platform);
    if (path) values[stream] = live(pathValue(isOwn ? relative(survey.folder, path, home.platform) : path), doc);
  }
  return setCommands(doc, values);
}
