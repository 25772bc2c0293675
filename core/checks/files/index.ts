import type { Rule } from '../rule.ts';
import { nameOnMachine, unsentFile } from './arguments.ts';
import { csvRows } from './csv-rows.ts';
import { folderNotSent, linuxSpelling, lostSubfolder } from './folders.ts';
import { linkedFolder, protectedResult } from './links.ts';
import { flattenedInputs, listSeparator, optionalOutput, wildcard } from './lists.ts';
import { missingFolder, missingInput, missingProgram, newFolder } from './missing.ts';
import { overwritesInput } from './overwrites-input.ts';
import { finalSlash, preservedPath } from './preserved.ts';
import { remapLoop, remapToFolder, unusedRemap } from './remaps.ts';
import { listedStream, resultName, resultPath } from './results.ts';
import { sharedOutput } from './shared-output.ts';
import { machineValue, remoteGetenv, unsetVariable } from './variables.ts';

/** Those that read every job come last, so that they can wait for what the others ask of the disk. */
export const fileRules: Rule[] = [
  csvRows,
  listSeparator,
  wildcard,
  optionalOutput,
  flattenedInputs,
  unsentFile,
  nameOnMachine,
  lostSubfolder,
  folderNotSent,
  resultName,
  resultPath,
  listedStream,
  unusedRemap,
  remapLoop,
  remapToFolder,
  preservedPath,
  finalSlash,
  linkedFolder,
  protectedResult,
  unsetVariable,
  remoteGetenv,
  machineValue,
  linuxSpelling,
  missingProgram,
  missingFolder,
  missingInput,
  newFolder,
  sharedOutput,
  overwritesInput,
];
