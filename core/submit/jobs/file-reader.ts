import { macroName } from '../commands.ts';
import { parseDocument, type Command, type Directive, type Queue, type Statement } from '../document.ts';
import { trimSpace } from '../lines.ts';
import { literal } from '../literal.ts';
import { limits, quoted, Refusal } from '../refusal.ts';
import { Batch, type Numbering } from './batch.ts';
import { Branches, testCondition } from './conditions.ts';
import { readQueue, tooManyJobs } from './read-queue.ts';
import type { Reading } from './reading.ts';
import { usedTemplates } from './site-templates.ts';

/** The way to text that is not the file's own. */
interface Inclusion {
  /** The line of the file itself that led here. */
  place: Directive;
  name: string;
  depth: number;
}

/** Goes through a file from top to bottom as condor_submit does, and collects the jobs of each queue statement. */
export class FileReader {
  readonly batches: Batch[] = [];
  /** Jobs in `batches`. */
  jobs = 0;
  queueStatements = 0;
  /** A queue statement was refused or can't be known, so no later job has a sure number. */
  hasGap = false;
  readonly #reading: Reading;
  readonly #firstCluster: string;
  #includes = 0;
  #clusters = 0;
  #process = 0;
  #program: string | undefined;
  #endsAtQueue = false;

  constructor(reading: Reading, firstCluster: string) {
    this.#reading = reading;
    this.#firstCluster = firstCluster;
  }

  read(statements: readonly Statement[], inclusion?: Inclusion): void {
    const branches = new Branches();
    const attempt = (statement: Statement, work: () => void): void => {
      try {
        work();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#refuse(error, statement, inclusion);
      }
    };
    for (const statement of statements) {
      if (statement.kind !== 'comment') attempt(statement, () => this.#follow(statement, branches, inclusion));
    }
    const { unclosed } = branches;
    if (unclosed)
      this.#refuse(new Refusal('conditional', 'This "if" is never closed. Add "endif".'), unclosed, inclusion);
  }

  #refuse({ code, message, fileFix }: Refusal, statement: Statement, inclusion?: Inclusion): void {
    if (statement.kind === 'queue') this.hasGap = true;
    if (this.#reading.isUnsure && code !== 'syntax' && code !== 'include-limit') return;
    const where = inclusion ? `In ${inclusion.name}, line ${statement.line}: ` : '';
    // The key brings the fix to the form that names the file.
    const place = statement.kind === 'queue' && fileFix ? { ...statement, key: 'queue' } : statement;
    this.#reading.report.add('error', code, where + message, inclusion?.place ?? place, fileFix);
  }

  #follow(statement: Statement, branches: Branches, inclusion?: Inclusion): void {
    const reading = this.#reading;
    if (this.#endsAtQueue) {
      this.#endsAtQueue = false;
      throw new Refusal(
        'after-queue',
        'With max_materialize or max_idle, or on this pool, nothing may follow the queue statement.',
      );
    }
    if ('condition' in statement) {
      return branches.follow(statement, () =>
        reading.isUnsure ? undefined : testCondition(statement.condition, reading.expander()),
      );
    }
    if (!branches.isLive) return;
    switch (statement.kind) {
      case 'invalid':
        throw new Refusal('syntax', statement.message);
      case 'command':
        return this.#assign(statement, inclusion);
      case 'queue':
        if (inclusion) throw new Refusal('queue', 'A queue statement cannot be included. Move it to the submit file.');
        if (!reading.isUnsure) branches.forget();
        return this.queue(statement);
      case 'include':
        return this.#include(statement, inclusion);
      case 'use':
        return this.#use(statement, inclusion);
      case 'error':
        throw new Refusal('error-directive', `The file stops itself here: ${reading.expand(statement.value)}`);
      case 'warning':
        return reading.report.add(
          'warning',
          'warning-directive',
          reading.expand(statement.value),
          inclusion?.place ?? statement,
        );
    }
  }

  #assign(command: Command, inclusion?: Inclusion): void {
    const reading = this.#reading;
    const name = reading.expand(command.name);
    const isAttribute = /^[+-]/.test(name);
    if (!isAttribute && !/^[\w./]+$/.test(name)) {
      throw new Refusal(
        'name',
        `${quoted(name)} cannot be a name. Use only the letters A to Z, digits, _ and full stops.`,
      );
    }
    const value = isAttribute ? command.value : reading.expander().expandSelf(command.value, macroName(name));
    const place = inclusion?.place;
    const source = place
      ? { ...command, line: place.line, range: place.range, nameRange: place.range, valueRange: place.valueRange }
      : command;
    reading.table.set({ name: name.replace(/^[+-]/, 'MY.'), value: name.startsWith('-') ? '' : value, source });
  }

  #include(directive: Directive, inclusion?: Inclusion): void {
    const reading = this.#reading;
    const options = /^(ifexists?\b)?\s*(?:(command|output)(?:\s+into\s+(\S+))?)?$/.exec(directive.options);
    if (!options) {
      throw new Refusal('include', 'Write "include : file", "include ifexist : file" or "include command : program".');
    }
    const [, optional, command, cache] = options;
    const name = trimSpace(reading.expand(directive.value));
    // A command does not run again while the file that keeps its output exists.
    const cached = cache === undefined ? null : reading.stat(reading.expand(cache));
    let text: string | undefined;
    if (cached) text = reading.fileText(cached.path);
    else if (!command && !name.endsWith('|')) text = reading.fileText(name, Boolean(optional));
    else text = reading.commandOutput(trimSpace(name.replace(/\|$/, '')), inclusion?.place ?? directive);
    if (text === undefined) reading.isUnsure = true;
    else this.#enter(text, name, directive, inclusion);
  }

  #use(directive: Directive, inclusion?: Inclusion): void {
    const reading = this.#reading;
    const category = reading.expand(directive.options);
    if (/^template$/i.test(category)) {
      for (const { name, text } of usedTemplates(directive.value, reading.world)) {
        this.#enter(text, `the template ${name}`, directive, inclusion);
      }
    } else
      throw new Refusal('use', 'In a submit file, "use" takes one of the site\'s templates: "use template : name".');
  }

  #enter(text: string, name: string, directive: Directive, outer?: Inclusion): void {
    const depth = (outer?.depth ?? 0) + 1;
    this.#includes++;
    if (depth > limits.includeDepth || this.#includes > limits.includes) {
      // Nothing more is included, so that files that include each other twice end at once.
      this.#includes = limits.includes;
      const most = `${limits.includeDepth} deep or ${limits.includes} times`;
      throw new Refusal('include-limit', `Files are included more than ${most}. Look for one that includes itself.`);
    }
    this.read(parseDocument(text).statements, { place: outer?.place ?? directive, name, depth });
  }

  queue(queue: Queue): void {
    const reading = this.#reading;
    this.queueStatements++;
    const forbidsMore = /^true$/i.test(reading.world.submitter.config.SUBMIT_PREVENT_MULTI_QUEUE ?? '');
    this.#endsAtQueue = this.queueStatements === 1 && (forbidsMore || reading.materializesLate());
    const queued = readQueue(queue, reading);
    if (!queued || reading.isUnsure) this.hasGap = true;
    if (!queued || this.hasGap || !queued.rows.length) return;
    const batch = new Batch(queue, queued, this.#numbering(), reading);
    if (this.jobs + batch.size > limits.jobs) throw tooManyJobs();
    if (batch.size) this.batches.push(batch);
    this.jobs += batch.size;
    this.#process += batch.size;
    for (const name of queued.variables) reading.table.set({ name, value: '<Queue_item>' });
  }

  /** Another executable starts another cluster, whose jobs count from 0 again. */
  #numbering(): Numbering {
    const program = `${this.#reading.raw('executable')}\n${this.#reading.raw('cmd')}`;
    if (program !== this.#program) {
      this.#program = program;
      this.#clusters++;
      this.#process = 0;
    }
    const first = this.#firstCluster;
    const cluster = /^\d+$/.test(first) ? String(Number(first) + this.#clusters - 1) : literal(first);
    return { firstIndex: this.jobs, firstProcess: this.#process, cluster };
  }
}
