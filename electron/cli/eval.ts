import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { evaluateLine } from '../../core/classad/evaluation/evaluate.ts';
import { condorVersion, readCall, type Result } from './subcommand.ts';

export async function run(args: string[]): Promise<Result> {
  const { values } = readCall(args, [], { 'condor-version': { type: 'string' } });
  const context = { now: Math.floor(Date.now() / 1000), version: condorVersion(values['condor-version']) };
  const lines = legacyHookDecode(await buffer(process.stdin)).split(/\r?\n/);
  const results = lines.filter((line) => line.trim()).map((line) => evaluateLine(line, context));
  return { json: results, text: results.map(({ value }) => value).join('\n') };
}
