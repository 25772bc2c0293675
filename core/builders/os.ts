// The clauses on OpSys and Arch, as a list of ticked systems.
import type { Expr } from '../classad/ast.ts';
import { asksSame } from '../classad/comparison.ts';
import { joinParts } from '../classad/expression-text.ts';
import { isLogical, withoutParentheses } from '../classad/shape.ts';
import { machineComparisonOf, stringText } from '../submit/literal.ts';
import { bySystem, systemId, windowsVersion } from './os-names.ts';

export interface SystemChoice {
  /** As os-names.ts identifies it, or `anySystem`. */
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
