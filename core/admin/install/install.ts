// Where a configuration snippet goes, and what an administrator runs to put it to use.
import type { System } from '../../forms/program/launcher.ts';
import type { SubmitDocument } from '../../submit/document.ts';

/** Sets a text apart by when it was begun, such as 20250131_094500. A later one sorts later, and so is read later. */
export function stampOf(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_');
}

export const snippetName = (stamp: string): string => `90-rules-${stamp}.config`;

export interface InstallPlace {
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
  {
    what: 'Licence limits',
    names: /^(?!SYSTEM_PERIODIC_|JOB_TRANSFORM_|SUBMIT_REQUIREMENT_)\w+_LIMIT$/i,
    daemon: '-negotiator',
    where: 'The central manager.',
  },
];

/** The computers that need this text. Each daemon ignores the settings that are not for it. */
export function placesFor({ statements }: SubmitDocument): InstallPlace[] {
  const written = statements.flatMap((each) => (each.kind === 'command' ? [each.name.replace(/^.*\./, '')] : []));
  return readers.flatMap(({ names, ...place }) => {
    const setting = written.find((name) => names.test(name));
    return setting ? [{ ...place, setting }] : [];
  });
}

interface Step {
  text: string;
  lines: string[];
}

/** Each text has a file to itself, so that a new version takes the old one's place and leaves other texts alone. */
function placing(system: System, fileName: string): Step {
  const [home, folder] = system === 'windows' ? ['C:\\Condor\\', 'config\\'] : ['/etc/condor/', 'config.d/'];
  if (/^condor_config(?:\.local)?$/i.test(fileName)) {
    const text =
      'This is one of HTCondor’s own files. Put it back on the computer that it came from, in place of the original.';
    return { text, lines: [home + fileName] };
  }
  return {
    text: 'On each of those computers, save the text as this file, in place of any earlier version of it. condor_config_val LOCAL_CONFIG_DIR names the folder; make it if it is missing.',
    lines: [home + folder + fileName],
  };
}

export function installSteps(system: System, places: readonly InstallPlace[], fileName: string): Step[] {
  const shell = system === 'windows' ? 'In a command prompt run as administrator' : 'As root';
  return [
    placing(system, fileName),
    {
      text: `${shell}, check that the file is listed, and fix any error. Then have HTCondor read it.`,
      lines: ['condor_config_val -config', 'condor_reconfig'],
    },
    {
      text: 'See that HTCondor has the new settings. To undo them, take them out and run condor_reconfig again.',
      lines: places.map(
        ({ daemon, setting }) => `condor_config_val ${daemon} ${/_NAMES$/i.test(setting) ? '' : '-raw '}${setting}`,
      ),
    },
  ];
}
