// What, in a submit file, bears on a job's results. Requests, ranks, policies, comments and spacing do not.
import { oncePer, remembered } from '../../remember.ts';
import { formatEnvironment, parseArguments, parseEnvironment, quoteWord } from '../../submit/arguments.ts';
import { commandKey } from '../../submit/commands.ts';
import { Decks } from '../../submit/decks/decks.ts';
import { readFills } from '../../submit/decks/fills.ts';
import type { Copy } from '../../submit/decks/layout.ts';
import type { Queue } from '../../submit/document.ts';
import { credentialCommands, jobFiles, type InputFile, type JobFile } from '../../submit/job-ad/job-files.ts';
import { containerKindOf, universeOf } from '../../submit/job-ad/values.ts';
import { expandSubmit, jobWith, type ExpandedJob, type Expansion, type JobNumbers } from '../../submit/jobs/expand.ts';
import { embedded, lateInWords } from '../../submit/late.ts';
import { basename, relative, resolve, withSlashes } from '../../submit/paths.ts';
import type { World } from '../../submit/world.ts';
import { folded } from '../../text.ts';
import { folderOf, macrosIn, type Cases } from '../plan/cases.ts';
import { keepsFolders, nameInJob } from '../plan/job-inputs.ts';

/** A file or folder that a job is given. */
export interface Use {
  kind: 'program' | 'input' | 'deck';
  /** What the job calls it. Empty for a folder whose contents are sent. */
  name: string;
  /** From the submit file's folder, with forward slashes. For a deck, its template. */
  path: string;
}

export interface Recipe {
  command: Record<string, string>;
  /** The values of the macros that its decks name, less its columns. */
  macros: Record<string, string>;
  /** In groups. Jobs that name the same files have the very same group. */
  uses: Use[][];
}

/** Commands whose value is taken as it stands. */
const plainCommands = [
  ...['getenv', 'shell', 'docker_image', 'container_target_dir', 'docker_override_entrypoint', 'machine_count'],
  ...['java_vm_args', 'java_vm_arguments', 'grid_resource', 'vm_disk', 'output_destination'],
  ...['Args', 'Arguments', 'Env', 'Environment', 'Cmd', 'SingularityImage', 'ContainerImage', 'DockerImage']
    .concat(['PreCmd', 'PreArguments', 'PostCmd', 'PostArguments'])
    .map((name) => `MY.${name}`),
];
const otherCommands = [
  ...['executable', 'arguments', 'environment', 'universe', 'initialdir', 'input', 'output', 'error', 'jar_files'],
  ...['container_image', 'transfer_input_files', 'transfer_output_files', 'transfer_output_remaps'],
];

/** Commands that only say where and when a job runs. */
const placing =
  /^(?:request_?|periodic_|on_exit_|allowed_\w+_duration|(?:requirements|rank|priority|max_retries|retry_until|concurrency_limits|require_gpus)$)/i;

/** It comes out otherwise each time that the file is read. */
const unsteady = /\$RANDOM_|\b(?:random|time)\s*\(|\$\w*\((?:submit_time|year|month|day)\b/i;

/** A value in which what is drawn by chance, or read from the clock, stays as it is written. */
function steadyValue(job: ExpandedJob, name: string, within: string[] = []): string | undefined {
  const isSteady = [name, ...macrosIn(job, name)].every((macro) => !unsteady.test(job.source(macro)?.value ?? ''));
  if (isSteady || within.includes(name)) return job.value(name);
  return job.source(name)!.value.replace(/(\$\w*\()([a-z_][\w.]*)(\)?)/gi, (whole, call, macro, end) => {
    const isCounter = /^(?:process|procid|step|row|itemindex)$/i.test(macro);
    const value = steadyValue(job, macro, [...within, name]) ?? (isCounter ? job.expand(`$(${macro})`) : undefined);
    return value === undefined ? whole : call === '$(' && end ? value : call + value + end;
  });
}

function argumentsIn(value: string): string {
  // In the old syntax, Windows keeps the spaces between quotes.
  const parsed = parseArguments(value, value.includes('\\"') ? 'win32' : 'linux');
  return parsed.ok ? parsed.args.map(quoteWord).join(' ') : value;
}

function environmentIn(value: string, { submitter }: World): string {
  const parsed = parseEnvironment(value, submitter.opSys === 'WINDOWS' ? 'win32' : 'linux');
  if (!parsed.ok) return value;
  const inOrder = parsed.variables.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  return formatEnvironment(inOrder).slice(1, -1);
}

/** What HTCondor fetches by itself, such as a URL, is known only by its name. */
const fetchedIn = oncePer((run: readonly InputFile[]) => run.filter(({ path }) => path === undefined));

/** The recipes of one file's jobs. */
export class Recipes {
  readonly #world: World;
  readonly #expansion: Expansion;
  readonly #decks: Decks;
  readonly #isUnsteady: boolean;
  readonly #groups = new Map<string, Use[]>();
  readonly #runs = new WeakMap<readonly (InputFile | Copy)[], Use[]>();
  readonly #plain = new Map<Queue, string[]>();
  readonly #paths = new Map<string, string>();

  constructor({ doc, lists, world }: Cases) {
    this.#world = { ...world, lists: new Map(lists) };
    this.#expansion = expandSubmit(doc, this.#world, { cluster: embedded({ kind: 'cluster' }) });
    this.#decks = new Decks(doc, this.#world);
    this.#isUnsteady = [doc.text, ...world.facts.text.values()].some((text) => unsteady.test(text ?? ''));
  }

  /** `deckMacros` are the names that stand in the file's templates. */
  of(index: number, numbers: JobNumbers, deckMacros: readonly string[]): Recipe {
    const inFile = this.#expansion.job(index, numbers);
    const job = this.#isUnsteady ? jobWith(inFile, { value: (name) => steadyValue(inFile, name) }) : inFile;
    const world = this.#world;
    const files = jobFiles(job, world);
    const { executable, stdin, stdout, stderr, outputs, remaps } = files;
    const universe = universeOf(job, world.submitter);
    const command: Record<string, string> = {};
    const note = (name: string, value: string | undefined): void => {
      if (value) command[name] = lateInWords(value).replaceAll(world.folder, '.');
    };
    note('universe', containerKindOf(job, universe) ?? universe);
    note('executable', executable && (executable.sent ? basename(executable.written, 'linux') : executable.written));
    note('arguments', argumentsIn(job.value('arguments') ?? ''));
    note('environment', environmentIn(job.value('environment') ?? '', world));
    note('initialdir', folderOf(job, world));
    note('input', stdin && basename(stdin.written, 'linux'));
    note('output', stdout && withSlashes(stdout.written));
    note('error', stderr && withSlashes(stderr.written));
    note('transfer_output_files', outputs && (outputs.toSorted().join(', ') || '""'));
    note(
      'transfer_output_remaps',
      remaps
        .map(({ name, to }) => `${name} = ${to.written}`)
        .sort()
        .join('; '),
    );
    note('container_image', job.value('container_image'));
    const set = remembered(this.#plain, job.queue, () => plainCommands.filter((name) => job.source(name)));
    for (const name of set) note(name, job.value(name));
    const elsewhere = files.inputRuns.flatMap((run) => fetchedIn(run));
    note(
      'transfer_input_files',
      elsewhere
        .map(({ written }) => written)
        .sort()
        .join(', '),
    );
    // The machine fills in `$$(Name)`, which may be one of the job's own attributes.
    for (const [, inside] of Object.values(command)
      .join('\n')
      .matchAll(/\$\$\((\[.*?\]|[^()]*)\)/g)) {
      for (const name of inside!.match(/[a-z_]\w*/gi) ?? []) note(`MY.${name}`, job.value(`MY.${name}`));
    }

    const macros: Record<string, string> = {};
    for (const name of deckMacros) {
      const source = job.source(name);
      const isColumn = source?.range === job.queue.variablesRange;
      const value = source ? job.value(name) : /^proc(?:ess|id)$/.test(name) ? String(job.process) : undefined;
      if (value !== undefined && !isColumn) macros[name] = lateInWords(value).replaceAll(world.folder, '.');
    }

    const copies = this.#decks.templates.length ? this.#decks.layoutOf(inFile, false).copies : [];
    const decks = remembered(this.#runs, copies, () =>
      this.#shared(copies.map(({ name, template }) => ({ kind: 'deck', name, path: this.#wayTo(template) }))),
    );
    // Its template and macros stand for the job's copy of a deck.
    const filled = copies.map(({ name }) => folded(resolve(files.folder, name, world.platform)));
    const usesOf = (some: readonly JobFile[], keeps: boolean): Use[] =>
      this.#shared(
        some.flatMap(({ command, written, path }): Use | [] => {
          if (path === undefined || credentialCommands.includes(command) || filled.includes(folded(path))) return [];
          const name = lateInWords(nameInJob(written, /[\\/]$/.test(written), keeps));
          return { kind: command === 'executable' ? 'program' : 'input', name, path: this.#wayTo(path) };
        }),
      );
    const own = usesOf(
      [executable, stdin].flatMap((file) => (file?.sent ? file : [])),
      false,
    );
    const listed = files.inputRuns.map((run) => remembered(this.#runs, run, () => usesOf(run, keepsFolders(job))));
    return { command, macros, uses: [own, decks, ...listed].filter(({ length }) => length) };
  }

  /** Those of a job's columns, in lower case, that only a request, a rank or the like is made from. */
  placingColumns(index: number, deckMacros: readonly string[]): Set<string> {
    const job = this.#expansion.job(index);
    const usedBy = (names: string[]): Set<string> =>
      names.reduce((found, name) => macrosIn(job, name, found.add(name.toLowerCase())), new Set<string>());
    const attributes = job.names().filter((name) => /^my\./i.test(name));
    const bearing = usedBy([...plainCommands, ...otherCommands, ...attributes, ...deckMacros]);
    return usedBy(job.names().filter((name) => placing.test(name))).difference(bearing);
  }

  #wayTo(path: string): string {
    const { folder, platform } = this.#world;
    return remembered(this.#paths, path, () => lateInWords(withSlashes(relative(folder, path, platform))));
  }

  #shared(uses: Use[]): Use[] {
    return remembered(this.#groups, JSON.stringify(uses), () => uses);
  }
}

/**
 * What a job's recipe follows from, given its row and numbers: the text without its comments, rows and requests.
 * Undefined where other files or variables have a part in it.
 */
export function basisOf({ doc, world }: Cases, deckMacros: readonly string[]): string | undefined {
  const named = Array.from(doc.text.matchAll(/\$\w*\(\s*([\w.]+)/g), ([, name]) => name!);
  const tested = doc.statements.flatMap((each) => ('condition' in each ? each.condition.split(/\s+/) : []));
  const used = new Set([...named, ...tested, ...deckMacros].map(commandKey));
  const lines = doc.statements.map((each) => {
    if (each.kind === 'comment') return undefined;
    if (each.kind === 'queue') return ['queue', each.count, each.variables, each.table];
    if (each.kind !== 'command') return doc.text.slice(each.range.from, each.range.to);
    return placing.test(each.key) && !used.has(each.key) ? undefined : [each.key, each.value];
  });
  const { folder, fileName, submitter } = world;
  const basis = JSON.stringify([lines.filter(Boolean), readFills(doc), folder, fileName, submitter.opSys]);
  return doc.statements.some(({ kind }) => kind === 'include') || /\$ENV\(/i.test(doc.text) ? undefined : basis;
}
