import { isNewSyntax, joinAdWords } from '../arguments.ts';
import { parseEnvironment } from '../environment.ts';
import type { AdBuilder } from './ad-builder.ts';
import { eitherSyntax } from './program.ts';
import { readBoolean } from './values.ts';

/** What getenv copies is the access point's own, which Perch can't see, so only the file's variables are here. */
export function setEnvironment(builder: AdBuilder): void {
  const value = eitherSyntax(builder, 'environment', builder.text('environment', 'env'), 'allow_environment_v1');
  if (readBoolean(builder.text('getenv') ?? 'false') && !builder.isOn('SUBMIT_ALLOW_GETENV')) {
    const message =
      'This pool forbids getenv = true. List the variables that the job needs instead: getenv = PATH, HOME.';
    builder.refuse('site-forbids', 'getenv', message);
  }
  if (value === undefined) {
    if (!builder.ad.has('Env')) builder.setDefault('Environment', '');
    return;
  }

  const isWindows = builder.world.submitter.opSys === 'WINDOWS';
  const parsed = parseEnvironment(value, isWindows ? 'win32' : 'linux');
  if (!parsed.ok) return builder.refuse('bad-environment', ['environment', 'env'], parsed.message);
  const latest = new Map(parsed.variables.map(({ name, value }) => [name, value]));
  const entries = [...latest.keys()]
    .sort()
    .map((name) => (name.includes('$$') && !latest.get(name) ? name : `${name}=${latest.get(name)}`));
  const short = builder.text('env');
  if (short !== undefined && !isNewSyntax(short) && !builder.text('environment2')) {
    builder.set('Env', entries.join(isWindows ? '|' : ';'));
    builder.set('EnvDelim', isWindows ? '|' : ';');
  } else builder.set('Environment', joinAdWords(entries));
}
