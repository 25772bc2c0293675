// Reads `requirements` as the Machines step shows it. requirements-edit.ts writes it back.
import type { Expr } from '../classad/ast.ts';
import { references } from '../classad/references.ts';
import { withoutParentheses } from '../classad/shape.ts';
import type { SubmitDocument } from '../submit/document.ts';
import { commandValue } from '../submit/edit.ts';
import type { Submitter } from '../submit/world.ts';
import {
  holdsMacro,
  partsOf,
  readExpression,
  textOf,
  type ExpressionText,
  type Unreadable,
} from './expression-text.ts';
import { lapsingOf, type Lapsing } from './lapsing.ts';
import { systemId } from './os-names.ts';
import { alternativesOf, anySystem, bothOf, choicesOf, type Alternative, type SystemChoice } from './os.ts';
import { comparisonOf, conditionOf, macroConditionOf, type Condition } from './requirements-conditions.ts';

export interface Pin {
  name: string;
  expr: Expr;
}

/** A clause that neither the OS list nor a picker shows. Without a condition, it is a raw row. */
export interface Row {
  expr: Expr;
  text: string;
  condition: Condition | undefined;
}

export interface Requirements {
  source: ExpressionText;
  /** As written. None where the text has no clause on them. */
  systems: SystemChoice[];
  systemClauses: Expr[];
  onlyOn: Pin[];
  onlyOnClause: Expr | undefined;
  neverOn: Pin[];
  /** Holds out for the best machines. */
  insist?: Lapsing;
  /** Keeps a retry off the machine that it last ran on. */
  avoid?: Lapsing;
  rows: Row[];
  /** What condor_submit will fill in with its own. */
  assumes: { system: boolean; arch: boolean };
}

const systemAttribute = /^opsys(andver|name|shortname|longname|legacy)?$/;

function pinOf(expr: Expr, operators: string[]): Pin | undefined {
  const { name, operator = '', value } = comparisonOf(expr) ?? {};
  const isPin = name === 'machine' && operators.includes(operator) && typeof value === 'string';
  return isPin ? { name: value, expr } : undefined;
}

function pinsOf(clause: Expr): Pin[] | undefined {
  const pins = partsOf(clause, '||').map(({ expr }) => pinOf(expr, ['==', '=?=']));
  return pins.every((pin) => pin !== undefined) ? pins : undefined;
}

/** A version means something only beside its OpSys, which may come later, so the clauses get a second turn. */
function readSystems(clauses: Expr[]): Pick<Requirements, 'systems' | 'systemClauses'> {
  let alternatives: Alternative[] = [{}];
  let systems: SystemChoice[] = [];
  const taken = new Set<Expr>();
  for (const clause of [...clauses, ...clauses]) {
    const own = taken.has(clause) ? undefined : alternativesOf(clause);
    const together = own && bothOf(alternatives, own);
    const choices = together && choicesOf(together);
    if (!together || !choices) continue;
    [alternatives, systems] = [together, choices];
    taken.add(clause);
  }
  return { systems, systemClauses: clauses.filter((clause) => taken.has(clause)) };
}

function assumptions(doc: SubmitDocument, source: ExpressionText): Requirements['assumes'] {
  const mentioned = source.root ? references(source.root) : [];
  // A macro may mention anything.
  if (mentioned.some(({ range }) => holdsMacro(source, range))) return { system: false, arch: false };
  const names = mentioned.filter(({ scope }) => scope !== 'my').map(({ name }) => name);
  const inContainer =
    /^(docker|container)$/i.test(commandValue(doc, 'universe') ?? '') ||
    ['docker_image', 'container_image'].some((command) => commandValue(doc, command));
  return { system: !inContainer && !names.some((name) => systemAttribute.test(name)), arch: !names.includes('arch') };
}

export function readRequirements(
  doc: SubmitDocument,
  text: string = commandValue(doc, 'requirements') ?? '',
): Requirements | Unreadable {
  const source = readExpression(text);
  if ('problem' in source) return source;
  const clauses = partsOf(source.root, '&&').map(({ expr }) => expr);
  const read: Requirements = {
    source,
    ...readSystems(clauses.filter((clause) => !holdsMacro(source, clause))),
    onlyOn: [],
    onlyOnClause: undefined,
    neverOn: [],
    rows: [],
    assumes: assumptions(doc, source),
  };
  for (const expr of clauses) {
    if (read.systemClauses.includes(expr)) continue;
    const isPlain = !holdsMacro(source, expr);
    const only = isPlain && !read.onlyOnClause && pinsOf(expr);
    const never = isPlain && pinOf(expr, ['!=', '=!=']);
    const condition = isPlain ? conditionOf(source, expr) : macroConditionOf(source, expr);
    const lapsing = isPlain ? lapsingOf(source, expr) : undefined;
    if (lapsing && !read[lapsing.kind]) read[lapsing.kind] = lapsing;
    else if (only) [read.onlyOn, read.onlyOnClause] = [only, expr];
    else if (never) read.neverOn.push(never);
    else read.rows.push({ expr, text: textOf(source, withoutParentheses(expr)), condition });
  }
  return read;
}

type Own = Pick<Submitter, 'opSys' | 'arch'>;

/** The written systems, with the submitter's Arch where HTCondor will assume it. */
export function chosenSystems({ systems, assumes }: Requirements, submitter: Own): SystemChoice[] {
  return systems.map((choice) => (assumes.arch ? { ...choice, archs: [submitter.arch.toUpperCase()] } : choice));
}

/** The systems that the job may land on, all of HTCondor's assumptions included. */
export function effectiveSystems(read: Requirements, submitter: Own): SystemChoice[] {
  const systems = read.systems.length ? read.systems : [{ system: anySystem, archs: [] }];
  const chosen = chosenSystems({ ...read, systems }, submitter);
  return read.assumes.system ? chosen.map(({ archs }) => ({ system: systemId(submitter.opSys), archs })) : chosen;
}
