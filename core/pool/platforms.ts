import type { Expr } from '../classad/ast.ts';
import { ClassAd } from '../classad/classad.ts';
import { asksSame, comparisonsOf } from '../classad/comparison.ts';
import { evaluate } from '../classad/evaluation/evaluate.ts';
import { references, walk } from '../classad/references.ts';
import { conjuncts, disjuncts } from '../classad/shape.ts';
import { makeJobAd } from '../submit/job-ad/job-ad.ts';
import type { ExpandedJob } from '../submit/jobs/expand.ts';
import type { World } from '../submit/world.ts';

/** Values of `opsys` and `arch`. One that the requirements leave open is absent. */
export type AllowedPlatform = Record<string, string>;

const finerNames = ['opsysandver', 'opsysname', 'opsysshortname', 'opsyslongname', 'opsyslegacy'];

function familyOf(system: string): string {
  if (/^win/i.test(system)) return 'WINDOWS';
  return /^(?:mac|osx)/i.test(system) ? 'macOS' : 'LINUX';
}

/** What a comparison such as `OpSysAndVer == "WINDOWS1000"` asks of the platform. */
function demandOf(expr: Expr): { attribute: string; value: string } | undefined {
  const { attribute, value } = comparisonsOf(expr).find(asksSame) ?? {};
  if (!attribute || typeof value !== 'string') return undefined;
  const { name } = attribute;
  if (finerNames.includes(name)) return { attribute: 'opsys', value: familyOf(value) };
  return name === 'opsys' || name === 'arch' ? { attribute: name, value } : undefined;
}

/** A condition on anything else may hold on any platform. */
function allows(expr: Expr, platform: AllowedPlatform): boolean {
  const all = conjuncts(expr);
  if (all.length > 1) return all.every((part) => allows(part, platform));
  const any = disjuncts(expr);
  if (any.length > 1) return any.some((part) => allows(part, platform));
  const demand = demandOf(any[0]!);
  if (demand) return platform[demand.attribute]?.toLowerCase() === demand.value.toLowerCase();
  if (!references(expr).every(({ name }) => Object.hasOwn(platform, name))) return true;
  const target = new ClassAd();
  for (const [name, value] of Object.entries(platform)) target.setValue(name, value);
  return evaluate(expr, { target }) !== false;
}

/** The platforms that the job's requirements name and allow, with what condor_submit appends to them. */
export function allowedPlatforms(job: ExpandedJob, world: World): AllowedPlatform[] {
  const requirements = makeJobAd(job, world).ad.get('requirements');
  if (!requirements) return [];
  const named = new Map<string, Set<string>>();
  walk(requirements, (expr) => {
    const demand = demandOf(expr);
    if (demand) named.set(demand.attribute, (named.get(demand.attribute) ?? new Set<string>()).add(demand.value));
  });
  let platforms: AllowedPlatform[] = [{}];
  for (const [attribute, values] of named) {
    platforms = platforms.flatMap((platform) => [...values].map((value) => ({ ...platform, [attribute]: value })));
  }
  return platforms.filter((platform) => allows(requirements, platform));
}
