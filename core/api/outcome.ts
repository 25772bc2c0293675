import { PerchError, toFailure, type Failure } from '../errors.ts';

/** A call's result as it crosses between processes, where a thrown error would lose its code. */
export type Outcome<Value = unknown> = { ok: true; value: Value } | { ok: false; failure: Failure };

export async function toOutcome<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, failure: toFailure(error) };
  }
}

export function fromOutcome<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value;
  throw new PerchError(outcome.failure.code, outcome.failure.message, outcome.failure.detail);
}
