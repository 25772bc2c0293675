import type { Diagnostic, FileFix, Fix } from '../../diagnostic.ts';
import type { RuleId, Severity } from '../../rules.ts';
import type { Range } from '../../text.ts';
import { Expander, type MacroScope } from '../macros/expander.ts';
import { builtInMacros, MacroTable } from '../macros/table.ts';
import { resolve } from '../paths.ts';
import { quoted, Refusal } from '../refusal.ts';
import { Lookup, type FileStat, type World } from '../world.ts';

export interface ReportPlace {
  line: number;
  range: Range;
  key?: string;
}

/** More than anyone reads; a file that is no submit file would otherwise have one for each line. */
const MOST_DIAGNOSTICS = 200;

/** The diagnostics of one expansion. A rule speaks once on each line, however many jobs break it. */
class Report {
  readonly diagnostics: Diagnostic[] = [];
  hasErrors = false;
  readonly #seen = new Set<string>();

  add(severity: Severity, rule: RuleId, message: string, { line, range, key }: ReportPlace, fix?: Fix | FileFix): void {
    const isFull = this.diagnostics.length >= MOST_DIAGNOSTICS && (this.hasErrors || severity !== 'error');
    if (isFull || this.#seen.has(`${rule} ${line}`)) return;
    this.#seen.add(`${rule} ${line}`);
    this.hasErrors ||= severity === 'error';
    this.diagnostics.push({
      rule,
      severity,
      message,
      line,
      range,
      ...(key && { command: key }),
      ...(fix && ('edits' in fix ? { fixes: [fix] } : { fileFix: fix })),
    });
  }
}

/** What is known part of the way through a file: its macros so far, and what has been asked of the world. */
export class Reading implements MacroScope {
  readonly world: World;
  readonly lookup: Lookup;
  readonly table = new MacroTable();
  readonly builtIn: Map<string, string>;
  readonly report = new Report();
  readonly runsCommands: { command: string; line: number }[] = [];
  readonly lists: Map<string, string[]> = new Map();
  /** No job is being read. */
  readonly index = -1;
  /** Something has been passed that Perch can't see into, so what follows may be other than it seems. */
  isUnsure = false;

  constructor(world: World) {
    this.world = world;
    this.lookup = new Lookup(world);
    this.builtIn = builtInMacros(world);
  }

  raw(macro: string): string | undefined {
    return this.table.get(macro)?.value ?? this.builtIn.get(macro);
  }

  expander(): Expander {
    return new Expander(this, String(this.table.moment));
  }

  expand(text: string): string {
    return this.expander().expand(text);
  }

  /** The expanded value of the first of these names that is set, or else empty. */
  setting(...names: string[]): string {
    return this.expand(names.map((name) => this.raw(name.toLowerCase())).find((value) => value !== undefined) ?? '');
  }

  isOn(...names: string[]): boolean {
    return /^(?:true|[1-9]\d*)$/i.test(this.setting(...names));
  }

  /** Whether the scheduler, rather than condor_submit, is to make the jobs. */
  materializesLate(): boolean {
    return this.setting('max_materialize', 'JobMaterializeLimit', 'max_idle', 'materialize_max_idle') !== '';
  }

  stat(written: string): FileStat | null | undefined {
    return this.lookup.stat(resolve(this.world.folder, written, this.world.platform));
  }

  /** Undefined until the file has been looked for. An optional file that is missing is empty. */
  fileText(written: string, isOptional = false): string | undefined {
    const path = resolve(this.world.folder, written, this.world.platform);
    const text = this.lookup.text(path);
    if (text !== null) return text;
    const found = isOptional ? this.lookup.stat(path) : undefined;
    if (isOptional && !found) return found === null ? '' : undefined;
    const advice = /^".*"$/.test(written) ? 'Take the quotes off its name.' : 'Check the name.';
    const problem = written.startsWith('"') ? undefined : this.lookup.problem(path);
    const refusal = new Refusal('unreadable-file', problem?.message ?? `${path} does not exist. ${advice}`);
    if (problem?.code === 'file-encoding') refusal.fileFix = { kind: 'choose-encoding', path };
    throw refusal;
  }

  /** Undefined unless the user has agreed to the command and it has been run. */
  commandOutput(command: string, place: ReportPlace): string | undefined {
    this.runsCommands.push({ command, line: place.line });
    // While anything is unsettled, this may not be the command that condor_submit would reach.
    const isSettled = !this.isUnsure && !this.report.hasErrors && !this.lookup.needs.length;
    const output = isSettled ? this.lookup.command(command) : undefined;
    if (output === null) {
      throw new Refusal(
        'command-failed',
        `The command ${quoted(command)} failed. ${this.lookup.problem(command)?.message ?? ''}`.trim(),
      );
    }
    if (output === undefined) {
      const message = `This line runs the command ${quoted(command)}. Perch runs it only if you agree when you submit, so the jobs are unknown until then.`;
      this.report.add('warning', 'runs-command', message, place);
    }
    return output;
  }
}
