// The OS list: the pool's systems beside the job's choices.
import type { PoolSummary } from '../../pool/match/summary.ts';
import {
  anySystem,
  bySystem,
  covers,
  systemName,
  usualSystems,
  windowsVersion,
  type SystemChoice,
} from '../../pool/systems.ts';

export interface SystemRow extends SystemChoice {
  name: string;
  ticked: boolean;
  /** Those with one of the row's Arch values, once it is ticked. Undefined while the pool is unknown. */
  machines: number | undefined;
  /** The Arch lists to offer. The row's own is one of them. */
  archOptions: string[][];
}

export function systemRows(
  choices: readonly SystemChoice[],
  pool: PoolSummary | undefined,
  alsoListed: readonly string[] = [],
): SystemRow[] {
  const groups = pool?.systems ?? [];
  const listed = new Set([...(pool ? groups.map(({ system }) => system) : usualSystems), ...alsoListed]);
  // Plain WINDOWS shows as a tick on each of its versions.
  const hasVersions = [...listed].some(windowsVersion);
  for (const { system } of choices) {
    if (system !== anySystem && !(system === 'WINDOWS' && hasVersions)) listed.add(system);
  }
  return [...listed].sort(bySystem).map((system) => {
    const choice = choices.find((each) => each.system !== anySystem && covers(each.system, system));
    const present = groups.find((group) => group.system === system)?.archs ?? [];
    const inherited = choices.find((each) => each.system === anySystem && each.archs.length)?.archs;
    const archs = choice?.archs ?? inherited ?? [present[0]?.arch ?? (system === 'WINNT51' ? 'INTEL' : 'X86_64')];
    const counted = present.filter(({ arch }) => !choice || !archs.length || archs.includes(arch));
    const options = [['X86_64'], ['INTEL'], ['INTEL', 'X86_64'], ...present.map(({ arch }) => [arch]), archs];
    return {
      system,
      archs,
      name: systemName(system),
      ticked: choice !== undefined,
      machines: pool && counted.reduce((sum, { machines }) => sum + machines, 0),
      archOptions: [...new Map(options.map((option) => [option.join(), option])).values()],
    };
  });
}

/** The choices once a row is given these Arch values, or is unticked. */
export function withRow(
  choices: readonly SystemChoice[],
  rows: readonly SystemRow[],
  system: string,
  archs: string[] | undefined,
): SystemChoice[] {
  const others = choices.flatMap((choice) => {
    if (choice.system === anySystem) return [];
    if (!covers(choice.system, system)) return [choice];
    const siblings = rows.filter((row) => row.system !== system && covers(choice.system, row.system));
    return siblings.map((row) => ({ system: row.system, archs: choice.archs }));
  });
  const isNarrower = (choice: SystemChoice): boolean => covers(system, choice.system);
  return archs ? [...others.filter((choice) => !isNarrower(choice)), { system, archs }] : others;
}
