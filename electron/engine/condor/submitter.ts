import { evaluate } from '../../../core/classad/evaluation/evaluate.ts';
import { tryParseExpression } from '../../../core/classad/parse.ts';
import { amountOf } from '../../../core/classad/value.ts';
import { NEGOTIATOR_SETTINGS } from '../../../core/pool/match/negotiator.ts';
import { SCHEDULER_SETTINGS } from '../../../core/study/plan/job-limits.ts';
import { INTERVAL_SETTINGS } from '../../../core/policy/running-limits.ts';
import type { Submitter } from '../../../core/submit/world.ts';

const OF_SCHEDULER = [...SCHEDULER_SETTINGS, ...INTERVAL_SETTINGS];

/** What condor_config_val is asked. Expanding a template would erase the submit macros in it. */
export const CONFIG_ARGUMENTS = {
  settings: ['-expand', '-dump'],
  templates: ['-dump', 'SUBMIT_TEMPLATE_'],
  negotiator: ['-negotiator', '-expand', '-dump', NEGOTIATOR_SETTINGS.join('|')],
  limits: ['-negotiator', '-verbose', '-expand', '-dump', '_LIMIT$|CONCURRENCY_LIMIT_DEFAULT'],
  scheduler: ['-schedd', '-expand', '-dump', OF_SCHEDULER.join('|')],
} as const;

/** The settings that shape a job's ad. The rest of a site's configuration is not kept. */
const WANTED = new RegExp(
  `^(?:${[
    '(?:APPEND|JOB_DEFAULT|SUBMIT|CONTAINER|DEFAULT_RANK)(?:_\\w+)?',
    'DEFAULT_(?:UNIVERSE|JOB_MAX_RETRIES)',
    'SYSTEM_SUBMIT_ATTRS',
    'OPSYS\\w*|ARCH',
    '(?:FILESYSTEM|UID)_DOMAIN',
    'CREDD_HOST|NICE_USER_ACCOUNTING_GROUP_NAME',
    'MAX_JOBS_PER_(?:SUBMISSION|OWNER)',
    'SCHEDD_INTERVAL|SIGN_S3_URLS|SPOOL|ALLOW_TRANSFER_REMAP_TO_MKDIR',
  ].join('|')})$`,
);

type Program = 'SUBMIT' | 'NEGOTIATOR' | 'SCHEDD';

/** A setting, and in a verbose dump the place that it comes from. */
const SETTING = /^([\w.]+) (?:=(.*)|@=(\w+)\n([^]*?)\n\s*@\3)$(?:\n # at: (.*?)(?:, line \d+.*)?$)?/gm;

function asSeenBy(
  program: Program,
  dump: string,
  part: (match: RegExpExecArray) => string | undefined,
): Map<string, string> {
  const settings = new Map<string, string>();
  for (const match of dump.replaceAll('\r\n', '\n').matchAll(SETTING)) {
    const value = part(match);
    if (value !== undefined) settings.set(match[1]!.toUpperCase(), value.trim());
  }
  for (const [name, value] of settings) {
    if (name.startsWith(`${program}.`)) settings.set(name.slice(program.length + 1), value);
  }
  return settings;
}

/** The settings in a dump by upper-case name, as one program sees them. An empty one has been turned off. */
export function readConfig(dump: string, program: Program): Map<string, string> {
  return asSeenBy(program, dump, ([, , line, , block]) => line ?? block);
}

/** Where each setting of a verbose dump was last set. HTCondor's own defaults are left out. */
export function filesIn(dump: string, program: Program): Map<string, string> {
  return asSeenBy(program, dump, ([, , , , , file]) => (/^<(?:Default|Detected)>/.test(file ?? '') ? undefined : file));
}

export function submitterFrom(dump: string): Submitter | undefined {
  const settings = readConfig(dump, 'SUBMIT');
  const [opSys, arch, owner, version] = ['OPSYS', 'ARCH', 'USERNAME', 'CONDOR_VERSION'].map((name) =>
    settings.get(name),
  );
  if (!opSys || !arch || !owner || !version) return undefined;
  // These list further settings, which go into every job.
  const lists = ['SUBMIT_ATTRS', 'SUBMIT_EXPRS', 'SYSTEM_SUBMIT_ATTRS'].map((name) => settings.get(name));
  const listed = new Set(lists.join().toUpperCase().match(/\w+/g));
  const config = Object.fromEntries([...settings].filter(([name]) => WANTED.test(name) || listed.has(name)));
  return { opSys, arch, owner, version, config };
}

export function templatesFrom(rawDump: string): Submitter['config'] {
  const isTemplate = (name: string): boolean => /^SUBMIT_TEMPLATE_(?!NAMES$)/.test(name);
  return Object.fromEntries([...readConfig(rawDump, 'SUBMIT')].filter(([name]) => isTemplate(name)));
}

export function schedulerFrom(dump: string): Submitter['config'] {
  return Object.fromEntries([...readConfig(dump, 'SCHEDD')].filter(([name]) => OF_SCHEDULER.includes(name)));
}

/** Nothing where the negotiator did not answer. The access point's own files say nothing about it. */
export function negotiatorFrom(dump: string): Submitter['config'] {
  const settings = readConfig(dump, 'NEGOTIATOR');
  if (!NEGOTIATOR_SETTINGS.some((name) => settings.has(name))) return {};
  return Object.fromEntries(NEGOTIATOR_SETTINGS.map((name) => [name, settings.get(name) ?? '']));
}

/** HTCondor has settings of its own that end in _LIMIT. */
const NO_CONCURRENCY_LIMIT = /^NEGOTIATOR\.|^(?:DETECTED_CPUS|ARC_GAHP_COMMAND)_LIMIT$/;

/** Undefined where the negotiator did not answer. */
export function limitsFrom(dump: string): Submitter['concurrencyLimits'] {
  const settings = readConfig(dump, 'NEGOTIATOR');
  if (!settings.size) return undefined;
  const limits = [...filesIn(dump, 'NEGOTIATOR').keys()].flatMap((name) => {
    const expr = tryParseExpression(settings.get(name)!);
    const most = expr && amountOf(evaluate(expr));
    return most === undefined || NO_CONCURRENCY_LIMIT.test(name) ? [] : [[name.toLowerCase(), most] as const];
  });
  return Object.fromEntries(limits);
}
