import type { Diagnostic } from '../diagnostic.ts';
import { parseDocument, type Command, type Invalid, type Statement, type SubmitDocument } from '../submit/document.ts';
import { Branches, testCondition } from '../submit/jobs/conditions.ts';
import { LineReader, rangeIn, splitWords } from '../submit/lines.ts';
import { Expander } from '../submit/macros/expander.ts';
import { Refusal } from '../submit/refusal.ts';
import { Lookup, noFacts, type World } from '../submit/world.ts';
import type { Range } from '../text.ts';

/** Expands macros as a daemon does, which sees none of this computer's files or environment. */
export function daemonExpander(version: string, raw: (macro: string) => string | undefined, now: number = 0): Expander {
  const submitter = { opSys: 'LINUX', arch: 'X86_64', owner: '', version, config: {} };
  const place = { platform: 'linux', folder: '/', fileName: '' } as const;
  const world: World = { ...place, submitter, facts: noFacts(), fileChecks: false, now, seed: 0 };
  return new Expander({ world, lookup: new Lookup(world), index: 0, raw }, '');
}

export interface Setting {
  /** As written, without a daemon's prefix. */
  name: string;
  /** With references to its own earlier value replaced, and other macros left. A block has no comments here. */
  raw: string;
  /** With every macro expanded, which erases a transform's `$(MY.…)`. */
  readonly value: string;
  /** These four are of the last assignment. */
  line: number;
  range: Range;
  nameRange: Range;
  valueRange: Range;
  /** The tag of a `NAME @=tag` block. */
  block?: string;
  /** Every assignment that took effect, in order. */
  assignments: Command[];
}

/** HTCondor configuration text as one daemon sees it. Names ignore case, and `SCHEDD.X` wins over `X`. */
export class Settings {
  readonly document: SubmitDocument;
  readonly version: string;
  /** Lines that HTCondor would refuse, and lines that Perch can't follow. */
  readonly problems: Diagnostic[] = [];
  readonly #prefix: string;
  readonly #byName = new Map<string, Setting>();

  constructor(text: string, version: string, daemon: string) {
    this.document = parseDocument(text);
    this.version = version;
    this.#prefix = `${daemon.toLowerCase()}.`;
    const branches = new Branches();
    for (const statement of this.document.statements) this.#guarded(statement, () => this.#read(statement, branches));
    if (branches.unclosed) this.#report(branches.unclosed, 'error', 'This "if" is never closed. End it with "endif".');
  }

  get(name: string): Setting | undefined {
    const key = name.toLowerCase();
    return this.#byName.get(this.#prefix + key) ?? this.#byName.get(key);
  }

  /** The expanded value. As in HTCondor, an empty one counts as not set. */
  value(name: string): string | undefined {
    return this.get(name)?.value || undefined;
  }

  /** The items of a list such as JOB_TRANSFORM_NAMES. */
  list(name: string): string[] {
    return splitWords(this.value(name) ?? '');
  }

  /** The settings in effect, in the order they were first set. */
  all(): Setting[] {
    return [...this.#byName.values()].filter((setting) => this.get(setting.name) === setting);
  }

  #expander(): Expander {
    return daemonExpander(this.version, (macro) => this.get(macro)?.raw);
  }

  #report({ line, range }: Statement, severity: Diagnostic['severity'], message: string): void {
    this.problems.push({ rule: 'site-syntax', severity, message, line, range });
  }

  #guarded<T>(statement: Statement, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#report(statement, 'error', error.message);
      return undefined;
    }
  }

  #read(statement: Statement, branches: Branches): void {
    if ('condition' in statement) {
      return branches.follow(statement, () => testCondition(statement.condition, this.#expander()));
    }
    if (!branches.isLive) return;
    if (statement.kind === 'command') this.#assign(statement);
    else if (statement.kind === 'invalid') this.#readOlderForm(statement);
    else if (statement.kind === 'queue')
      this.#report(statement, 'error', '"queue" belongs in a submit file, not here.');
    else if (statement.kind === 'error') this.#report(statement, 'error', `HTCondor stops here: ${statement.value}`);
    else if (statement.kind === 'include' || statement.kind === 'use') {
      const message = `Perch does not follow "${statement.kind}" lines, so it misses any rules they bring in. Read the rules from the pool to see them all.`;
      this.#report(statement, 'info', message);
    }
  }

  /** Unlike a submit file, a configuration may have `[section]` headings and `NAME : value`. */
  #readOlderForm(statement: Invalid): void {
    const { range, line } = statement;
    const source = new LineReader(this.document.text.slice(range.from, range.to)).next('statement')!;
    if (/^\[[^\s=:]*$/.test(source.text)) return;
    const [head, name] = /^([\w.]+)\s*:\s*/.exec(source.text) ?? [];
    if (!head || !name) return this.#report(statement, 'error', statement.message);
    const nameRange = { from: range.from, to: range.from + name.length };
    const valueRange = { from: range.from + rangeIn(source, head.length, head.length).from, to: range.to };
    const value = source.text.slice(head.length);
    this.#assign({ kind: 'command', range, line, name, key: name.toLowerCase(), nameRange, value, valueRange });
  }

  #assign(command: Command): void {
    const written = this.#expander().expand(command.name);
    const key = written.toLowerCase();
    const name = key.startsWith(this.#prefix) ? written.slice(this.#prefix.length) : written;
    const earlier = this.#byName.get(key) ?? this.get(name);
    const raw = [...new Set([key, name.toLowerCase()])].reduce(
      (text, macro) => this.#expander().expandSelf(text, macro),
      command.value,
    );
    const { line, range, nameRange, valueRange, block } = command;
    const expand = (): string => this.#guarded(command, () => this.#expander().expand(raw).trim()) ?? '';
    let value: string | undefined;
    this.#byName.set(key, {
      ...{ name, raw, line, range, nameRange, valueRange, block },
      assignments: [...(earlier?.assignments ?? []), command],
      get value() {
        return (value ??= expand());
      },
    });
  }
}

export function readSettings(text: string, version: string = '23.9.6', daemon: string = 'SCHEDD'): Settings {
  return new Settings(text, version, daemon);
}
