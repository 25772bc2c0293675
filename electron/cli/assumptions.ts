// What `check` and `transform` are told to assume about who submits, and from where.
import { userInfo } from 'node:os';
import { defaultSubmitter, type Submitter, type World } from '../../core/submit/world.ts';
import { worldFor } from '../engine/workspace/world.ts';
import { condorVersion, type Values } from './subcommand.ts';

export const assumptionOptions = {
  'submit-os': { type: 'string' },
  'submit-arch': { type: 'string' },
  owner: { type: 'string' },
  'condor-version': { type: 'string' },
  'no-file-checks': { type: 'boolean' },
  'allow-commands': { type: 'boolean' },
} as const;

type Assumptions = Values<typeof assumptionOptions>;

/** The options override what a connection has `found`, or else this computer's own. */
export function assumedSubmitter(values: Assumptions, found?: Submitter): Submitter {
  const usual = found ?? defaultSubmitter(process.platform, process.arch, values.owner ?? userInfo().username);
  return {
    ...usual,
    opSys: values['submit-os']?.toUpperCase() ?? usual.opSys,
    arch: values['submit-arch'] ?? usual.arch,
    owner: values.owner ?? usual.owner,
    version: condorVersion(values['condor-version']) ?? usual.version,
  };
}

export function assumedWorld(values: Assumptions, file: string, submitter: Submitter): World {
  return worldFor(file, submitter, { fileChecks: !values['no-file-checks'], allowCommands: values['allow-commands'] });
}
