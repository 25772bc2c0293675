import { hash } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Result } from './courier.ts';
import { HIDDEN_PREFIX } from '../step/root.ts';

/** A smaller download starts again. */
export const RESUME_BYTES = 1024 * 1024;

const short = (text: string): string => hash('sha256', text).slice(0, 12);

/** Where a result grows until it is whole. The name is the same at each try, unless the file has changed. */
export function partialFor({ to, origin, version, modifiedMs, bytes }: Result): string {
  const state = bytes < RESUME_BYTES ? '' : `.${short(`${version} ${modifiedMs}`)}`;
  return join(dirname(to), `${HIDDEN_PREFIX}${short(origin)}${state}.part`);
}

export function removeOtherVersions(partial: string): void {
  const own = basename(partial);
  const start = own.slice(0, own.indexOf('.', 1) + 1);
  for (const name of readdirSync(dirname(partial))) {
    if (name !== own && name.startsWith(start)) rmSync(join(dirname(partial), name), { force: true });
  }
}
