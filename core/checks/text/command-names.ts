import { oncePer } from '../../remember.ts';
import { commandTable } from '../../submit/command-table.ts';
import { commandKey, macroName } from '../../submit/commands.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { makeJobAd } from '../../submit/job-ad/job-ad.ts';
import { jobWith } from '../../submit/jobs/expand.ts';
import { namesReadOutside } from '../decks/columns.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { commandsOf, includesText, meantName, removing, replacing, written } from './support.ts';

/** What people write for a command, from memory or from another batch system. */
const inventedNames = new Map(
  Object.entries({
    output: 'out outfile output_file stdout_file',
    error: 'err errors errfile error_file stderr_file',
    log: 'logs logfile log_file',
    executable: 'exe exec program command script',
    arguments: 'arg argv params parameters',
    request_memory: 'memory mem ram request_mem request_ram required_memory memory_request',
    request_disk: 'disk disk_space request_disk_space request_storage request_space',
    request_cpus: 'cpu cpus cores ncpus num_cpus request_cpu request_cores request_core request_threads',
    request_gpus: 'gpu gpus request_gpu',
    gpus_minimum_memory: 'request_gpu_memory request_gpus_memory request_gpu_mem',
    transfer_input_files: 'inputs input_files transfer_inputs transfer_files_in',
    transfer_output_files: 'outputs output_files transfer_outputs',
    should_transfer_files: 'transfer_files should_transfer',
    when_to_transfer_output: 'when_to_transfer when_to_transfer_files when_to_transfer_output_files',
    initialdir: 'workdir working_dir working_directory initial_directory cwd',
    max_retries: 'retry retries num_retries',
    notify_user: 'email mail_user notify_email',
    notification: 'notify',
    batch_name: 'job_name jobname',
    requirements: 'require requires',
  }).flatMap(([command, names]) => names.split(' ').map((name) => [name, command] as const)),
);

const commandNames = [...commandTable.values()].map(({ name }) => name);
const standardRequests = ['request_memory', 'request_disk', 'request_cpus', 'request_gpus'];
/** Commands whose names the user completes, and settings that a file may hold. */
const openFamilies = /^(?:my\.|factory\.|ec2_|gce_|azure_|submit_|dag)|_(?:container_port|oauth_\w+)$/;
/** Attributes that sites ask for, which count only with a + before them. */
const siteAttributes =
  /^(?:projectname|jobflavour|maxruntime|singularityimage|jobdurationcategory|want[a-z]+|desired_sites)$/;

/** Whether anything in the file might read the macro. */
function macroUse(doc: SubmitDocument): (macro: string) => boolean {
  const text = doc.statements
    .flatMap((each) => (each.kind === 'comment' ? [] : written(doc, each.range)))
    .join('\n')
    .toLowerCase();
  const uses = [...text.matchAll(/(?:\$\w*[({]|\bdefined\s)([^$(){}\n]*)(\$?)|%(\w+)%|\$(\w+)/g)];
  const names = new Set(uses.flatMap((use) => (use[1] ?? use[3] ?? use[4]!).match(/[\w.]+/g) ?? []));
  const starts = uses.filter((use) => use[2] || text[use.index + use[0].length] === '$').map((use) => use[1]!);
  // A function such as $INT reads names that are bare in its expression.
  const inFunctions = [...text.matchAll(/\$\w+\((.*)\)/g)].flatMap((use) => use[1]!.match(/\w+/g) ?? []);
  const nested = [...text.matchAll(/\$\(([\w.]+)/g)].map((use) => use[1]!);
  for (const name of [...inFunctions, ...nested]) names.add(name);
  return (macro) => names.has(macro) || starts.some((start) => macro.startsWith(start));
}

/** Most commands also answer to the name of their attribute, and a site can add its own. Making a job tells which. */
function namesRead({ first, world }: Subject): Set<string> {
  const read = new Set<string>();
  if (!first) return read;
  const { job } = first;
  const value = (name: string): string | undefined => (read.add(commandKey(name)), job.value(name));
  makeJobAd(jobWith(job, { value }), world);
  return read;
}

function rename(command: Command, meant: string, outcome: string): Finding {
  return {
    at: command,
    range: command.nameRange,
    message: `"${command.name}" is not a command, so ${outcome}. Did you mean "${meant}"?`,
    fixes: [replacing(`Change to ${meant}`, command.nameRange, meant)],
  };
}

/** The lines that neither HTCondor nor a macro reads, and requests for a resource of the site's own. */
const unknownCommands = oncePer((subject: Subject) => {
  let unknown = commandsOf(subject.doc).filter(
    ({ key, name }) => !commandTable.has(key) && !openFamilies.test(key) && !name.includes('$'),
  );
  if (unknown.length) {
    const isUsed = macroUse(subject.doc);
    const outside = namesReadOutside(subject);
    unknown = unknown.filter(
      ({ key, name }) => key.startsWith('request_') || !(isUsed(macroName(name)) || outside.has(macroName(name))),
    );
  }
  const read = unknown.length ? namesRead(subject) : new Set();
  return unknown
    .filter(({ key }) => key.startsWith('request_') || !read.has(key))
    .slice(0, 100)
    .map((command) => {
      const { key, name } = command;
      const candidates = key.startsWith('request_') ? standardRequests : commandNames;
      const meant = siteAttributes.test(key) ? `+${name}` : (inventedNames.get(key) ?? meantName(key, candidates));
      return { command, meant };
    });
});

export const misspeltCommand: Rule = {
  id: 'misspelt-command',
  severity: 'warning',
  step: 'text',
  description: 'A misspelt command: `out =`, `request_memroy =`, `ProjectName =`',
  fix: '`output`, `request_memory`, `+ProjectName`',
  *check(subject) {
    const { doc, first } = subject;
    for (const { command, meant } of unknownCommands(subject)) {
      if (!meant) continue;
      const isResource = /^request_(?!cpu$|gpu$|gpus?_mem(?:ory)?$)/.test(command.key);
      if (isResource && subject.matcher?.snapshot.columns.has(command.key.slice('request_'.length))) continue;
      // With the real command in the file too, or text that may use it, this is a macro of the user's own.
      const isSet = commandsOf(doc, commandKey(meant)).length > 0 || first?.job.source(meant) !== undefined;
      if (!isResource && inventedNames.has(command.key) && (isSet || includesText(doc))) continue;
      const lost = meant === 'output' || meant === 'error' ? 'what the program prints is thrown away' : undefined;
      const asked = `the job waits for a machine with a resource called "${command.name.slice('request_'.length)}"`;
      yield rename(command, meant, isResource ? asked : (lost ?? 'HTCondor ignores this line'));
    }
    for (const command of commandsOf(doc)) {
      const bare = command.key.slice('my.'.length);
      if (!command.key.startsWith('my.') || !bare.includes('_') || !commandTable.has(bare)) continue;
      if (!commandsOf(doc, bare).length) yield rename(command, bare, 'it only labels the job');
    }
    for (const at of doc.statements) {
      if (at.kind !== 'invalid') continue;
      const text = written(doc, at.range);
      const [, name, sign] =
        /^([a-z][\w -]{0,40}?)(\s*=\s*)/i.exec(text) ??
        /^(queue)()(?=\d)/i.exec(text) ??
        /^([a-z][\w-]*)(\s*:\s*|\s+|$)/i.exec(text) ??
        [];
      const meant = name && meantName(name, sign!.includes('=') ? commandNames : [...commandNames, 'queue']);
      if (!meant || /^queue(?!\d)\b/i.test(text)) continue;
      const start = meant === 'queue' ? `queue${text.length > name.length ? ' ' : ''}` : `${meant} = `;
      const range = { from: at.range.from, to: at.range.from + name.length + sign!.length };
      const message = `HTCondor can't read this line. Did you mean "${start.trim()}"?`;
      yield { at, range, message, fixes: [replacing(`Change to ${start.trim()}`, range, start)] };
    }
  },
  replaces: ['syntax'],
};

export const unusedLine: Rule = {
  id: 'unused-line',
  severity: 'info',
  step: 'text',
  description: 'A name that is no command, and that no macro uses',
  fix: 'Add `+`, or remove it',
  *check(subject) {
    const { doc } = subject;
    if (includesText(doc)) return;
    for (const { command, meant } of unknownCommands(subject)) {
      if (meant || command.key.startsWith('request_') || !subject.first) continue;
      const { name, nameRange, value } = command;
      const isAttribute = /^(?:".*"|true|false)$/i.test(value);
      yield {
        at: command,
        range: nameRange,
        message: `"${name}" is not a command, and nothing uses $(${name}), so this line does nothing. A job attribute needs a + before it.`,
        fixes: [
          ...(isAttribute ? [replacing(`Change to +${name}`, nameRange, `+${name}`)] : []),
          removing('Remove the line', doc, command),
        ],
      };
    }
  },
};
