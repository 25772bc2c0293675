// Where a configuration snippet goes, and what an administrator runs to put it to use.
import type { SubmitDocument } from '../submit/document.ts';
import { nameLists } from './checks/name-lists.ts';
import { readSettings } from './settings.ts';

export const SNIPPET_NAME = '90-pool-rules.config';

export type System = 'windows' | 'linux';

export interface Place {
  what: string;
  where: string;
  /** The flag that asks this daemon with condor_config_val, and one of its settings in the text. */
  daemon: string;
  setting: string;
}

const readers = [
  {
    what: 'Routing',
    names: /^(?:JOB_TRANSFORM|SUBMIT_REQUIREMENT)_/i,
    daemon: '-schedd',
    where: 'Every access point, where jobs are submitted. Jobs already in the queue stay as they are.',
  },
  {
    what: 'Site limits',
    names: /^SYSTEM_PERIODIC_/i,
    daemon: '-schedd',
    where: 'Every access point. They also apply to jobs already in the queue.',
  },
  {
    what: 'Machine preference',
    names: /^(?:RANK|MAXJOBRETIREMENTTIME)$/i,
    daemon: '-startd',
    where: 'Only the machines that should favour these jobs. Leave RANK out on any other that runs jobs.',
  },
  {
    what: 'Preemption',
    names: /^(?:ALLOW_PSLOT_PREEMPTION|NEGOTIATOR_|PREEMPTION_)/i,
    daemon: '-negotiator',
    where: 'The central manager.',
  },
];

/** The computers that need this text. Each daemon ignores the settings that are not for it. */
export function placesFor({ statements }: SubmitDocument): Place[] {
  const written = statements.flatMap((each) => (each.kind === 'command' ? [each.name.replace(/^.*\./, '')] : []));
  return readers.flatMap(({ names, ...place }) => {
    const setting = written.find((name) => names.test(name));
    return setting ? [{ ...place, setting }] : [];
  });
}

export function installSteps(system: System, places: readonly Place[]): { text: string; lines: string[] }[] {
  const shell = system === 'windows' ? 'In a command prompt run as administrator' : 'As root';
  const place =
    system === 'windows'
      ? {
          text: 'On each of those computers, add the text to the end of the local configuration file. It is usually the one below; condor_config_val -config lists the files in use.',
          lines: ['C:\\Condor\\condor_config.local'],
        }
      : {
          text: 'On each of those computers, save the text in the configuration folder. It is usually the one below; condor_config_val LOCAL_CONFIG_DIR names it.',
          lines: [`/etc/condor/config.d/${SNIPPET_NAME}`],
        };
  return [
    place,
    {
      text: `${shell}, check that the files can be read, and fix any error. Then have HTCondor read them.`,
      lines: ['condor_config_val -config', 'condor_reconfig'],
    },
    {
      text: 'See that HTCondor has the new settings. To undo them, take the text out and run condor_reconfig again.',
      lines: places.map(({ daemon, setting }) => `condor_config_val ${daemon} -raw ${setting}`),
    },
  ];
}

/** The pool's rules that would stop applying if `text` were added after its present configuration. */
export function listsReplaced(text: string, poolRules: string): { list: string; lost: string[] }[] {
  const before = readSettings(poolRules);
  const after = readSettings(`${poolRules}\n${text}`);
  return nameLists.flatMap((list) => {
    const kept = new Set(after.list(list).map((name) => name.toLowerCase()));
    const lost = before.list(list).filter((name) => !kept.has(name.toLowerCase()));
    return lost.length ? [{ list, lost }] : [];
  });
}
