import type { Builtin, Builtins } from './builtin.ts';
import { controlFunctions, unresolvedFunctions } from './control.ts';
import { jobFunctions } from './jobs.ts';
import { listFunctions } from './lists.ts';
import { conversionFunctions, mathFunctions } from './math.ts';
import { patternFunctions } from './patterns.ts';
import { stringListFunctions } from './string-lists.ts';
import { stringFunctions } from './strings.ts';
import { timeFunctions } from './time.ts';

const all: Builtins = {
  ...controlFunctions,
  ...conversionFunctions,
  ...jobFunctions,
  ...listFunctions,
  ...mathFunctions,
  ...patternFunctions,
  ...stringFunctions,
  ...stringListFunctions,
  ...timeFunctions,
  ...unresolvedFunctions,
};

/** Every function's name, spelled as HTCondor's manual does. */
export const functionNames: readonly string[] = Object.keys(all);

/** By lower-case name. */
export const builtins = new Map<string, Builtin>(functionNames.map((name) => [name.toLowerCase(), all[name]!]));
