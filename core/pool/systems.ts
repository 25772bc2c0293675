// Operating systems: their names, and the clauses on OpSys and Arch as a list of ticked systems.
import type { Expr } from '../classad/ast.ts';
import { asksSame } from '../classad/comparison.ts';
import { joinParts } from '../classad/expression-text.ts';
import { isLogical, withoutParentheses } from '../classad/shape.ts';
import { machineComparisonOf, stringText } from '../submit/literal.ts';
import { listInWords } from '../words.ts';

// A system's id is its OpSys in capitals. Every Windows since HTCondor 7.8 says WINDOWS, so those add their OpSysVer.

const windowsVersions = new Map([
  ['1000', 'Windows 10/11'],
  ['603', 'Windows 8.1'],
  ['602', 'Windows 8'],
  ['601', 'Windows 7'],
  ['600', 'Windows Vista'],
  ['502', 'Windows Server 2003'],
  ['501', 'Windows XP'],
]);

const names = new Map([
  ['WINDOWS', 'Windows'],
  ...[...windowsVersions].map(([version, name]) => [`WINDOWS/${version}`, name] as const),
  ['WINNT61', 'Windows 7 (WINNT61)'],
  ['WINNT60', 'Windows Vista (WINNT60)'],
  ['WINNT52', 'Windows Server 2003 (WINNT52)'],
  ['WINNT51', 'Windows XP (WINNT51)'],
  ['LINUX', 'Linux'],
  ['MACOS', 'macOS'],
  ['OSX', 'macOS (OSX)'],
  ['FREEBSD', 'FreeBSD'],
]);

const archNames = new Map([
  ['X86_64', '64-bit'],
  ['INTEL', '32-bit'],
  ['AARCH64', 'ARM'],
  ['PPC64LE', 'POWER'],
]);

/** Offered even where the pool has none, since a job may be meant for another pool. */
export const usualSystems = [
  'WINDOWS/1000',
  'WINDOWS/601',
  'WINNT61',
  'WINNT60',
  'WINNT52',
  'WINNT51',
  'LINUX',
  'MACOS',
];

export function systemId(opSys: string, version?: number | string): string {
  const id = opSys.toUpperCase();
  return id === 'WINDOWS' && version !== undefined ? `${id}/${version}` : id;
}

export function windowsVersion(system: string): string | undefined {
  return /^WINDOWS\/(\d+)$/.exec(system)?.[1];
}

export function systemName(system: string): string {
  return names.get(system) ?? system.replace('WINDOWS/', 'Windows version ');
}

/** Newest Windows first, and unknown systems last. */
export function bySystem(a: string, b: string): number {
  const place = (system: string): number => (names.has(system) ? [...names.keys()].indexOf(system) : names.size);
  return place(a) - place(b) || a.localeCompare(b, 'en');
}

/** No Arch values at all means any. */
export function archName(archs: readonly string[]): string {
  if (!archs.length) return 'any processor';
  return archs
    .map((arch) => archNames.get(arch) ?? arch)
    .join(' or ')
    .replace('32-bit or 64-bit', '32 or 64-bit');
}

export interface SystemChoice {
  /** As `systemId` gives it, or `anySystem`. */
  system: string;
  /** Arch values in capitals, sorted. None means any. */
  archs: string[];
}

export const anySystem = '';

/** One way to satisfy the clauses. */
export interface Alternative {
  opSys?: string;
  version?: string;
  arch?: string;
}

const MOST_ALTERNATIVES = 200;

/** Undefined where nothing satisfies both. */
export function bothOf(first: Alternative[], second: Alternative[]): Alternative[] | undefined {
  const keys = ['opSys', 'version', 'arch'] as const;
  const merged = first.flatMap((a) =>
    second.filter((b) => keys.every((key) => !a[key] || !b[key] || a[key] === b[key])).map((b) => ({ ...a, ...b })),
  );
  return merged.length && merged.length <= MOST_ALTERNATIVES ? merged : undefined;
}

function alternativeOf(expr: Expr): Alternative | undefined {
  const comparison = machineComparisonOf(expr);
  if (!comparison) return undefined;
  const { attribute, operator, value } = comparison;
  const { name } = attribute;
  if (operator === '=!=' && value === undefined) return name === 'opsys' || name === 'arch' ? {} : undefined;
  if (!asksSame(comparison)) return undefined;
  if (typeof value === 'bigint') return name === 'opsysver' && value > 0n ? { version: String(value) } : undefined;
  if (typeof value !== 'string' || !/^[\w-]+$/.test(value)) return undefined;
  const capitals = value.toUpperCase();
  if (operator === '=?=' && value !== capitals) return undefined;
  if (name === 'opsys') return { opSys: capitals };
  if (name === 'arch') return { arch: capitals };
  const version = name === 'opsysandver' ? /^WINDOWS(\d+)$/.exec(capitals)?.[1] : undefined;
  return version ? { opSys: 'WINDOWS', version } : undefined;
}

/** Undefined unless the clause is made of tests on the system and the processor alone. */
export function alternativesOf(clause: Expr): Alternative[] | undefined {
  const expr = withoutParentheses(clause);
  if (expr.kind !== 'binary') return undefined;
  if (!isLogical(expr)) {
    const alternative = alternativeOf(expr);
    return alternative && [alternative];
  }
  const right = alternativesOf(expr.right);
  const left = right && alternativesOf(expr.left);
  if (!left || !right) return undefined;
  return expr.operator === '&&' ? bothOf(left, right) : [...left, ...right];
}

/** Undefined where tick boxes could not show the alternatives truly. */
export function choicesOf(alternatives: Alternative[]): SystemChoice[] | undefined {
  if (alternatives.some(({ opSys, version }) => version && opSys !== 'WINDOWS')) return undefined;
  const groups = Map.groupBy(alternatives, ({ opSys, version }) => systemId(opSys ?? anySystem, version));
  const systems = [...groups.keys()].sort(bySystem);
  if (systems.some((wide) => systems.some((system) => system !== wide && covers(wide, system)))) return undefined;
  return systems.map((system) => {
    const archs = groups.get(system)!.map(({ arch }) => arch);
    return { system, archs: archs.every((arch) => arch !== undefined) ? [...new Set(archs)].sort() : [] };
  });
}

export function covers(wide: string, system: string): boolean {
  return wide === system || wide === anySystem || (wide === 'WINDOWS' && windowsVersion(system) !== undefined);
}

function systemText(system: string): string {
  const version = windowsVersion(system);
  if (version) return `OpSys == "WINDOWS" && OpSysVer == ${version}`;
  return system === anySystem ? 'OpSys =!= undefined' : `OpSys == ${stringText(system)}`;
}

function eitherOf(texts: string[]): string {
  return texts.map((text) => (texts.length > 1 && text.includes('&&') ? `(${text})` : text)).join(' || ');
}

const archText = (archs: string[]): string => eitherOf(archs.map((arch) => `Arch == ${stringText(arch)}`));

/** Always mentions both OpSys and Arch, which stops condor_submit from appending its own. */
export function systemsText(choices: readonly SystemChoice[]): string {
  const sorted = choices.toSorted((a, b) => bySystem(a.system, b.system));
  const archs = new Set(sorted.map((choice) => archText(choice.archs)));
  if (archs.size !== 1) {
    return eitherOf(sorted.map((choice) => joinParts([systemText(choice.system), archText(choice.archs)], '&&')));
  }
  const systems = eitherOf(sorted.map(({ system }) => systemText(system)));
  return joinParts([systems, [...archs][0] || 'Arch =!= undefined'], '&&');
}

export function systemsInWords(choices: readonly SystemChoice[], anyName: string = 'machines of any system'): string {
  const one = ({ system, archs }: SystemChoice): string =>
    `${archs.length ? `${archName(archs)} ` : ''}${system === anySystem ? anyName : systemName(system)}`;
  return listInWords(choices.map(one), 'or');
}
