// The settings that decide whether a favoured job stops a running one.
import { tryParseExpression } from '../classad/parse.ts';
import { productOf } from '../classad/shape.ts';
import { PerchError } from '../errors.ts';
import { NEGOTIATOR_SETTINGS, negotiatorOf } from '../pool/match/negotiator.ts';
import { readSettings, type Settings } from '../pool/settings.ts';
import type { Submitter } from '../submit/world.ts';
import type { Edit } from '../text.ts';
import { changeSettings } from './change-settings.ts';

type Config = Submitter['config'];
const RETIREMENT = 'MAXJOBRETIREMENTTIME';
const switches = { displaces: 'NEGOTIATOR_CONSIDER_PREEMPTION', displacesSeveral: 'ALLOW_PSLOT_PREEMPTION' } as const;

const negotiatorSettings = ({ document, version }: Settings): Settings =>
  readSettings(document.text, version, 'NEGOTIATOR');

/** The negotiator's settings once the text has been added to the pool's. */
export function configWith(settings: Settings, pool: Config): Config {
  const added = negotiatorSettings(settings);
  const values = NEGOTIATOR_SETTINGS.flatMap((name) =>
    added.value(name) ? [[name, added.value(name)!] as const] : [],
  );
  return { ...pool, ...Object.fromEntries(values) };
}

/** A switch is written only where it differs from the pool's, or from HTCondor's usual value. */
export function setPreemption(settings: Settings, pool: Config, which: keyof typeof switches, isOn: boolean): Edit[] {
  const isAlready = [pool, {}].every((config) => negotiatorOf(config)[which] === isOn);
  return changeSettings(
    negotiatorSettings(settings),
    { [switches[which]]: isAlready ? undefined : String(isOn) },
    'RANK',
  );
}

/** How long a job runs before it can be stopped. Undefined for an expression that is no plain number. */
export function readSafeSeconds(settings: Settings): number | undefined {
  const expr = tryParseExpression(settings.value(RETIREMENT) ?? '0');
  return expr && productOf(expr);
}

export function setSafeSeconds(settings: Settings, seconds: number): Edit[] {
  if (!(seconds >= 0 && seconds < 2 ** 31)) throw new PerchError('bad-preference', 'Type a number of minutes, or 0.');
  return changeSettings(settings, { [RETIREMENT]: seconds ? String(seconds) : undefined }, 'RANK');
}
