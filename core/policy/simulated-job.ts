// A job's ad as the schedd and the shadow keep it up, from one status to the next.
import { literalExpr, type Expr } from '../classad/ast.ts';
import type { Ad } from '../classad/classad.ts';
import { evaluate } from '../classad/evaluation/evaluate.ts';
import { toNumber, type Scalar, type Value } from '../classad/value.ts';

const IDLE = 1n;
export const RUNNING = 2n;
export const HELD = 5n;

export interface SimulatedHold {
  code: number;
  subcode: number;
  reason: string;
}

// prettier-ignore
const holdNames = new Map([
  [3, 'JobPolicy'], [12, 'TransferOutputError'], [13, 'TransferInputError'], [21, 'StartdHeldJob'], [26, 'SystemPolicy'],
  [34, 'JobOutOfResources'], [46, 'JobDurationExceeded'], [47, 'JobExecuteExceeded'],
]);

/** The counts, totals and dates, which grow by the same amount in each turn of a loop. */
const growing = /^(num|jobruncount|cumulative|remotewallclock|entered|jobcurrentstart|joblaststart|last\w+time)/;

export class SimulatedJob implements Ad {
  now: number;
  /** Set when an evaluation has looked at something that changes as time passes. */
  sawClock: boolean = false;
  readonly #submitted: Ad;
  readonly #version: string | undefined;
  #values = new Map<string, Scalar>();
  #heldFor = new Map<string, bigint>();

  constructor(submitted: Ad, now: number, version: string | undefined) {
    this.#submitted = submitted;
    this.now = now;
    this.#version = version;
  }

  get(name: string): Expr | undefined {
    if (name === 'numholdsbyreason' && this.#heldFor.size > 0) {
      const fields = Array.from(this.#heldFor, ([reason, count]) => ({ name: reason, value: literalExpr(count) }));
      return { kind: 'record', from: 0, to: 0, fields };
    }
    const seconds = this.#secondsOfThisRun(name);
    if (seconds !== undefined) return literalExpr(seconds);
    if (!this.#values.has(name)) return this.#submitted.get(name);
    const value = this.#values.get(name);
    return value === undefined ? undefined : literalExpr(value);
  }

  names(): Iterable<string> {
    return this.#submitted.names();
  }

  evaluate(expr: Expr | undefined): Value {
    const onClock = (): void => void (this.sawClock = true);
    return expr && evaluate(expr, { my: this, now: this.now, version: this.#version, onClock });
  }

  value(name: string): Value {
    return this.evaluate(this.get(name.toLowerCase()));
  }

  number(name: string): number | undefined {
    return toNumber(this.value(name));
  }

  set(values: Record<string, Scalar>): void {
    for (const name in values) this.#values.set(name.toLowerCase(), values[name]);
  }

  count(...names: string[]): void {
    for (const name of names) this.set({ [name]: BigInt((this.number(name) ?? 0) + 1) });
  }

  /** The program does not start where its input fails to arrive. */
  start(startsProgram: boolean = true): void {
    const now = BigInt(this.now);
    const memory = Math.min(this.number('RequestMemory') ?? 128, 2 ** 40) || 1;
    this.#enter(RUNNING);
    this.count('NumShadowStarts', 'JobRunCount', 'NumJobMatches');
    if (startsProgram) this.count('NumJobStarts');
    this.set({
      JobStartDate: this.#values.get('jobstartdate') ?? now,
      JobLastStartDate: this.#values.get('jobcurrentstartdate'),
      JobCurrentStartDate: now,
      JobCurrentStartExecutingDate: now,
      ShadowBday: now,
      LastMatchTime: now,
      // Machines hand out memory in steps of 128 MB.
      MemoryProvisioned: BigInt(Math.ceil(memory / 128) * 128),
      CpusProvisioned: BigInt(Math.ceil(this.number('RequestCpus') || 1)),
      DiskProvisioned: BigInt(Math.ceil(Math.min(this.number('RequestDisk') || 1024, 2 ** 50))),
    });
    this.useMemory(1);
  }

  useMemory(megabytes: number): void {
    const whole = BigInt(Math.ceil(megabytes));
    this.set({ MemoryUsage: whole, ResidentSetSize: whole * 1024n, ImageSize: whole * 1024n });
  }

  requeue(): void {
    this.#enter(IDLE);
  }

  /** `times` is how often the schedd counts it. */
  hold({ code, subcode, reason }: SimulatedHold, times: number): void {
    const name = holdNames.get(code) ?? 'Unspecified';
    this.#heldFor.set(name, (this.#heldFor.get(name) ?? 0n) + BigInt(times));
    this.count(...Array<string>(times).fill('NumHolds'));
    this.#enter(HELD);
    this.set({ HoldReasonCode: BigInt(code), HoldReasonSubCode: BigInt(subcode), HoldReason: reason });
  }

  release(): void {
    for (const name of ['HoldReason', 'HoldReasonCode', 'HoldReasonSubCode']) {
      this.set({ [`Last${name}`]: this.value(name) as Scalar, [name]: undefined });
    }
    this.#enter(IDLE);
  }

  clone(): SimulatedJob {
    const copy = new SimulatedJob(this.#submitted, this.now, this.#version);
    copy.#values = new Map(this.#values);
    copy.#heldFor = new Map(this.#heldFor);
    return copy;
  }

  /** The job after `turns` more turns like the one that led here from `earlier`. */
  afterRepeating(earlier: SimulatedJob, turns: number): SimulatedJob {
    const later = this.clone();
    later.now += turns * (this.now - earlier.now);
    const grown = (value: bigint, before: bigint): bigint => value + BigInt(turns) * (value - before);
    for (const [name, value] of this.#values) {
      const before = earlier.#values.get(name);
      if (!growing.test(name)) continue;
      if (typeof value === 'bigint' && typeof before === 'bigint') later.#values.set(name, grown(value, before));
      if (typeof value === 'number' && typeof before === 'number')
        later.#values.set(name, value + turns * (value - before));
    }
    for (const [name, count] of this.#heldFor) later.#heldFor.set(name, grown(count, earlier.#heldFor.get(name) ?? 0n));
    return later;
  }

  /** The shadow adds the present run to RemoteWallClockTime while it applies the policy. The program keeps a core busy. */
  #secondsOfThisRun(name: string): number | undefined {
    if ((name !== 'remotewallclocktime' && name !== 'remoteusercpu') || this.#values.get('jobstatus') !== RUNNING)
      return;
    this.sawClock = true;
    const earlier = name === 'remotewallclocktime' ? (this.#values.get(name) ?? 0) : 0;
    return Number(earlier) + this.now - Number(this.#values.get('jobcurrentstartdate'));
  }

  #enter(status: bigint): void {
    const LastJobStatus = this.value('JobStatus') as Scalar;
    if (LastJobStatus === RUNNING) {
      const total = this.number('RemoteWallClockTime');
      const last = this.number('RemoteUserCpu');
      this.set({ RemoteWallClockTime: total, CumulativeSlotTime: total, LastRemoteWallClockTime: last });
      this.set({ RemoteUserCpu: last, ShadowBday: undefined });
    }
    this.set({ LastJobStatus, JobStatus: status, EnteredCurrentStatus: BigInt(this.now) });
  }
}
