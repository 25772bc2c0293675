import type { Rule } from '../rule.ts';
import { unknownAttribute } from './attributes.ts';
import { concurrencyLimit } from './concurrency.ts';
import { fitsNoMachine } from './fit.ts';
import { assumedSystem, forcedRequirements } from './hidden.ts';
import { lastMachine } from './last-machine.ts';
import { alwaysTrue, contradiction } from './logic.ts';
import { mistypedCondition } from './mistyped.ts';
import { neverTrue } from './never-true.ts';
import {
  bitOperator,
  chainedComparison,
  comparedWithUndefined,
  looseDefault,
  strayText,
  unknownFunction,
} from './operators.ts';
import { missingParentheses } from './precedence.ts';
import { bareValue, quotedCondition, unquotedValue, wrongKind } from './quoting.ts';
import { idleRank, textArithmetic, voidedRank, wholeDivision } from './rank.ts';
import { hugeRequest, unrequested } from './requests.ts';
import { absenceRejects } from './absence.ts';
import { unknownValue } from './values.ts';
import { wrongUnit } from './wrong-unit.ts';

/** These can say why a job fits nowhere better than the bare fact does. */
const causes: Rule[] = [
  mistypedCondition,
  quotedCondition,
  unquotedValue,
  bareValue,
  wrongKind,
  bitOperator,
  chainedComparison,
  comparedWithUndefined,
  strayText,
  unknownFunction,
  textArithmetic,
  unknownAttribute,
  unknownValue,
  contradiction,
  neverTrue,
  lastMachine,
  assumedSystem,
  hugeRequest,
  wrongUnit,
];

export const matchingRules: Rule[] = [
  ...causes,
  fitsNoMachine(causes),
  missingParentheses,
  alwaysTrue,
  looseDefault,
  absenceRejects,
  unrequested,
  forcedRequirements,
  idleRank,
  voidedRank,
  wholeDivision,
  concurrencyLimit,
];
