import type { Rule } from '../rule.ts';
import { misspeltCommand, unusedLine } from './command-names.ts';
import { brokenMacro, foreignMacro, ifComparison, macroTrap, undefinedMacro } from './macros.ts';
import { afterLastQueue, inheritedValue, programPerQueue, rowSplitting, setTwice } from './order.ts';
import {
  finalBackslash,
  pastedCharacters,
  pastedLines,
  programWithArguments,
  strayText,
  trailingComment,
} from './pasted.ts';
import { argumentQuotes, joinedVariables, quotedPath, shellSyntax } from './quoting.ts';
import {
  misspeltValue,
  numberSpelling,
  requestAttribute,
  sizeSpelling,
  sizeUnit,
  unquotedAttribute,
} from './values.ts';

export const textRules: Rule[] = [
  misspeltCommand,
  unusedLine,
  undefinedMacro,
  foreignMacro,
  brokenMacro,
  macroTrap,
  ifComparison,
  misspeltValue,
  unquotedAttribute,
  requestAttribute,
  sizeSpelling,
  sizeUnit,
  numberSpelling,
  strayText,
  programWithArguments,
  quotedPath,
  argumentQuotes,
  shellSyntax,
  joinedVariables,
  pastedCharacters,
  pastedLines,
  trailingComment,
  finalBackslash,
  setTwice,
  afterLastQueue,
  programPerQueue,
  inheritedValue,
  rowSplitting,
];
