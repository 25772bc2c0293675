import { parseArgs, type ParseArgsOptionsConfig } from 'node:util';
import { PerchError } from '../../core/errors.ts';
import { limits } from '../../core/submit/refusal.ts';

export interface Result {
  /** What --json prints. */
  json: unknown;
  /** What people get instead. Text is given a final line end; bytes go out as they are. */
  text: string | Uint8Array;
  failed?: boolean;
}

export interface Subcommand {
  /** One line for the list of commands. */
  summary: string;
  usage: string;
  /** The rest of its own --help. */
  help: string;
  /** Loaded on use, so that a call pays only for what it runs. */
  load(): Promise<{ run(args: string[]): Promise<Result> }>;
}

export const WRONG_CALL = 'wrong-call';

export const wrongCall = (message: string): PerchError => new PerchError(WRONG_CALL, message);

export function submissionNumber(given: string): number {
  if (/^\d{1,15}$/.test(given)) return Number(given);
  throw wrongCall(`"${given}" is not a submission's number. "perch history" lists them.`);
}

type Call<Options extends ParseArgsOptionsConfig> = ReturnType<
  typeof parseArgs<{ options: Options; allowPositionals: true }>
>;

export type Values<Options extends ParseArgsOptionsConfig> = Call<Options>['values'];

/** `operands` names the plain arguments as the usage does. A last one that ends in "..." may repeat. */
export function readCall<Options extends ParseArgsOptionsConfig>(
  args: string[],
  operands: string[],
  options: Options,
): Call<Options> {
  let call: Call<Options>;
  try {
    call = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw wrongCall(`${(error as Error).message.split(/\.\s/)[0]}.`);
  }
  const missing = operands[call.positionals.length];
  if (missing) throw wrongCall(`${missing.replace('...', '')} is missing.`);
  const extra = call.positionals[operands.length];
  if (extra !== undefined && !operands.at(-1)?.endsWith('...')) throw wrongCall(`"${extra}" is one argument too many.`);
  return call;
}

export function readJobs(list: string): number[] {
  const numbers = new Set<number>();
  for (const part of list.split(',')) {
    const [, first, last = first] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(part) ?? [];
    if (!(Number(first) <= Number(last) && Number(last) < limits.jobs)) {
      throw wrongCall(`--jobs takes job numbers and ranges such as 3,7-9, not "${part}".`);
    }
    for (let number = Number(first); number <= Number(last); number++) numbers.add(number);
  }
  return [...numbers];
}

/** The value of --condor-version, with all three of its numbers. */
export function condorVersion(given: string | undefined): string | undefined {
  if (given === undefined) return undefined;
  if (!/^\d+(?:\.\d+){0,2}$/.test(given)) throw wrongCall(`Write --condor-version like 25.7.2, not "${given}".`);
  return [...given.split('.'), '0', '0'].slice(0, 3).join('.');
}
