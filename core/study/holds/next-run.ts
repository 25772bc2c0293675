// A held job's next run, if it goes as the last one went, and the limits in a rule that it then overruns.
import { literalExpr, type Expr } from '../../classad/ast.ts';
import type { Ad } from '../../classad/classad.ts';
import { sidesOf, type Side } from '../../classad/comparison.ts';
import { amountIn } from '../../classad/evaluation/attributes.ts';
import { references, walk } from '../../classad/references.ts';
import { disjuncts } from '../../classad/shape.ts';
import { toNumber } from '../../classad/value.ts';
import { HELD, RUNNING, SimulatedJob } from '../../policy/simulated-job.ts';
import { raisableLimits, type Limit } from '../hold-facts.ts';

export type Usage = Record<Limit, number>;

export const megabytes = (kilobytes: number | undefined): number | undefined =>
  kilobytes && Math.ceil(kilobytes / 1024);

/** Of the job's last run. */
export function usageIn(ad: Ad): Usage {
  const status = amountIn(ad, 'JobStatus');
  const stoppedAt = amountIn(ad, status === Number(HELD) ? 'EnteredCurrentStatus' : 'ServerTime') ?? 0;
  const wasRunning = [status, amountIn(ad, 'LastJobStatus')].includes(Number(RUNNING));
  const ran = stoppedAt - (amountIn(ad, 'JobCurrentStartDate') ?? stoppedAt);
  return {
    memory: amountIn(ad, 'MemoryUsage') ?? 0,
    disk: megabytes(amountIn(ad, 'DiskUsage')) ?? 0,
    time: wasRunning ? ran : (amountIn(ad, 'LastRemoteWallClockTime') ?? 0),
  };
}

const whole = (amount: number | undefined): bigint | undefined =>
  amount === undefined ? undefined : BigInt(Math.ceil(amount));

/** It starts as a job that has just been released. */
export class NextRun extends SimulatedJob {
  readonly #ad: Ad;
  readonly #last: Usage;

  constructor(ad: Ad) {
    super(ad, amountIn(ad, 'ServerTime') ?? 0, undefined);
    this.#ad = ad;
    this.#last = usageIn(ad);
    const RemoteWallClockTime = amountIn(ad, 'RemoteWallClockTime');
    this.set({ JobStatus: HELD, RemoteWallClockTime, JobStartDate: whole(amountIn(ad, 'JobStartDate')) });
    this.release();
  }

  /** It keeps as many cores busy as it did. */
  override get(name: string): Expr | undefined {
    const expr = super.get(name);
    const isCpuTime = name === 'remoteusercpu' && this.value('JobStatus') === RUNNING && this.#last.time > 0;
    const cores = isCpuTime && (amountIn(this.#ad, name) ?? 0) / this.#last.time;
    return cores === false ? expr : literalExpr(toNumber(this.evaluate(expr))! * cores);
  }

  run({ memory, disk, time }: Usage): this {
    this.start();
    for (const name of ['MemoryProvisioned', 'DiskProvisioned']) {
      this.set({ [name]: whole(Math.max(this.number(name)!, amountIn(this.#ad, name) ?? 0)) });
    }
    this.useMemory(memory);
    const image = this.#last.memory && amountIn(this.#ad, 'ImageSize');
    if (image) this.set({ ImageSize: whole((image * memory) / this.#last.memory) });
    this.set({ DiskUsage: disk === this.#last.disk ? whole(amountIn(this.#ad, 'DiskUsage')) : whole(disk * 1024) });
    this.now += time;
    return this;
  }
}

const measures: Record<Limit, RegExp> = {
  memory: /^(?:memoryusage|residentsetsize|imagesize)$/,
  disk: /^diskusage$/,
  time: /^(?:enteredcurrentstatus|job(?:current)?start(?:executing)?date|shadowbday|remote(?:wallclocktime|usercpu))$/,
};

const mentions = (expr: Expr, pattern: RegExp): boolean => references(expr).some(({ name }) => pattern.test(name));

export const isMeasuredIn = (text: string, limit: Limit): boolean =>
  (text.toLowerCase().match(/\w+/g) ?? []).some((word) => measures[limit].test(word));

/** A comparison such as `MemoryUsage > 128`, from the side of what is measured, in which the job has reached the bound. */
export interface Overrun extends Side {
  limit: Limit;
  /** The alternative of the rule that has it. */
  term: Expr;
  reached: number;
  bound: number;
  /** The bound moves with the job's request, as in `MemoryUsage > RequestMemory`. */
  followsRequest: boolean;
}

/** In those alternatives of a rule that aren't false. A size comes first, since a time beside it is a grace period. */
export function overrunsIn(rule: Expr, job: NextRun): Overrun[] {
  const found: Overrun[] = [];
  for (const term of disjuncts(rule).filter((each) => job.evaluate(each) !== false)) {
    walk(term, (node) => {
      const side = node.kind === 'binary' && sidesOf(node).find(({ operator }) => operator.startsWith('>'));
      const limit = side && raisableLimits.find((each) => mentions(side.subject, measures[each]));
      if (!limit || mentions(side.other, measures[limit])) return;
      const [reached, bound] = [toNumber(job.evaluate(side.subject))!, toNumber(job.evaluate(side.other))!];
      const followsRequest = mentions(node, new RegExp(`^(?:request${limit}|${limit}provisioned)$`));
      if (reached >= bound) found.push({ ...side, limit, term, reached, bound, followsRequest });
    });
  }
  return found.sort((a, b) => raisableLimits.indexOf(a.limit) - raisableLimits.indexOf(b.limit));
}
