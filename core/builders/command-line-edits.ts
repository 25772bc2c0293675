import type { SubmitDocument } from '../submit/document.ts';
import { setCommands } from '../submit/edit.ts';
import { literal } from '../submit/literal.ts';
import { relative, resolve } from '../submit/paths.ts';
import type { Edit } from '../text.ts';
import { argumentAtTheJob } from './command-line-files.ts';
import type { CommandLine } from './command-line.ts';
import { pathForJobs, type Home } from './files-location.ts';
import { inputsValue, pathValue, readInputs, withInputs } from './files.ts';
import { argumentsValue, environmentValue, readEnvironment } from './program-arguments.ts';
import { looksInstalled, placeValue, type ProgramPlace } from './program.ts';
import { runMacros } from './runs.ts';

/** What the user decided about a pasted command. */
export interface CommandChoices {
  /** Where its relative paths start. */
  folder: string;
  place: ProgramPlace;
  /** Of the files it names, those to send. */
  inputs: string[];
}

/** A real program's path as the submit file names it. */
export function programValue(absolute: string, { folder, platform }: Home): string {
  return pathValue(looksInstalled(absolute) ? absolute : relative(folder, absolute, platform));
}

/** Replaces the program and its arguments, and adds to the environment and the inputs. */
export function applyCommandLine(doc: SubmitDocument, line: CommandLine, choices: CommandChoices, home: Home): Edit[] {
  // Whoever types $(Process) means the macro. Any other $( is the program's own business.
  const live = (value: string): string =>
    runMacros(doc).reduce((text, { macro }) => text.replaceAll(literal(macro), () => macro), value);
  const word = (text: string): string => live(literal(`"${text}"`).slice(1, -1));
  const absolute = (path: string): string => resolve(choices.folder, path, home.platform);
  const forJobs = (path: string): string => pathForJobs(doc, home, absolute(path));

  const executable = choices.place === 'sent' ? programValue(absolute(line.program), home) : literal(line.program);
  const rows = line.args.map((argument) => ({
    text: word(argumentAtTheJob(argument, choices.inputs)),
    written: argument ? undefined : "''",
  }));
  const values: Record<string, string | undefined> = {
    executable,
    transfer_executable: placeValue(executable, choices.place),
    arguments: argumentsValue(doc, rows),
  };
  if (line.environment.length > 0) {
    const added = new Map(line.environment.map(({ name, value }) => [name, { name, value: word(value) }]));
    const kept = readEnvironment(doc, home.platform)?.filter(({ name }) => !added.has(name)) ?? [];
    values.environment = environmentValue([...kept, ...added.values()]);
  }
  if (choices.inputs.length > 0) {
    values.transfer_input_files = inputsValue(doc, withInputs(readInputs(doc), choices.inputs.map(forJobs)));
  }
  if (line.input) values.input = live(pathValue(forJobs(line.input)));
  if (line.output) values.output = live(pathValue(line.output));
  if (line.error) values.error = live(pathValue(line.error));
  return setCommands(doc, values);
}
