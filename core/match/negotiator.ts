import type { Expr } from '../classad/ast.ts';
import { tryParseExpression } from '../classad/parse.ts';
import { printExpression } from '../classad/print.ts';
import { readBoolean } from '../submit/job-ad/values.ts';
import type { Submitter } from '../submit/world.ts';

const stock = {
  NEGOTIATOR_PRE_JOB_RANK: '(10000000 * My.Rank) + (1000000 * (RemoteOwner =?= UNDEFINED)) - (100000 * Cpus) - Memory',
  NEGOTIATOR_POST_JOB_RANK:
    '(RemoteOwner =?= UNDEFINED) * (ifThenElse(isUndefined(KFlops), 1000, KFlops) - SlotID - 1.0e10 * (Offline =?= true))',
  NEGOTIATOR_CONSIDER_PREEMPTION: 'true',
  ALLOW_PSLOT_PREEMPTION: 'false',
};

type Setting = keyof typeof stock;
export const NEGOTIATOR_SETTINGS = Object.keys(stock) as Setting[];

/** How a pool chooses among the slots that match. Its two ranks are expressions of the slot's. */
export interface Negotiator {
  /** False where the pool's settings could not be read, and the stock ones stand in. */
  isRead: boolean;
  picksSmallest: boolean;
  beforeJobRank: Expr;
  afterJobRank: Expr;
  /** Whether a machine may push out a running job for one that it ranks higher, and several at once. */
  displaces: boolean;
  displacesSeveral: boolean;
}

/** A rank that is not a number puts the slot last. One that is turned off ties all slots. */
function rankFrom(text: string): Expr {
  return tryParseExpression(`ifThenElse(isReal(1.0 * (${text || 0})), ${text || 0}, -1.0e38)`) ?? rankFrom('');
}

export function negotiatorOf(config: Submitter['config']): Negotiator {
  const setting = (name: Setting): string => config[name] ?? stock[name];
  const isOn = (name: Setting): boolean => readBoolean(setting(name) || stock[name]) === true;
  const beforeJobRank = rankFrom(setting('NEGOTIATOR_PRE_JOB_RANK'));
  const displaces = isOn('NEGOTIATOR_CONSIDER_PREEMPTION');
  return {
    isRead: 'NEGOTIATOR_PRE_JOB_RANK' in config,
    picksSmallest: printExpression(beforeJobRank) === printExpression(rankFrom(stock.NEGOTIATOR_PRE_JOB_RANK)),
    beforeJobRank,
    afterJobRank: rankFrom(setting('NEGOTIATOR_POST_JOB_RANK')),
    displaces,
    displacesSeveral: displaces && isOn('ALLOW_PSLOT_PREEMPTION'),
  };
}
