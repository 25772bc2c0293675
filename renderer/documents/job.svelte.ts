import { pathForJobs, type Home } from '../../core/forms/files.ts';
import { newJobText } from '../../core/forms/new-job.ts';
import { readJobName } from '../../core/forms/program/script.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { withJobDefaults } from '../../core/presets/presets.ts';
import { parseDocument, type SubmitDocument } from '../../core/submit/document.ts';
import { commandValue, findCommand, findQueue, setCommands } from '../../core/submit/edit.ts';
import { dirname, relative } from '../../core/submit/paths.ts';
import type { Range } from '../../core/text.ts';
import { submitLanguage } from '../editor/submit-language.ts';
import { TextModel } from '../editor/text-model.svelte.ts';
import { perch } from '../state/bridge.ts';
import { computer } from '../state/computer.ts';
import { attempt, notices } from '../state/notices.svelte.ts';
import { presets } from '../state/site-file.ts';
import { Sender } from '../state/submitting.svelte.ts';
import { JobAnalysis } from './analysis.svelte.ts';
import { Document, useDocument, type Copy } from './document.svelte.ts';
import { copyOfJob, leaveAsSaved } from './job-copy.ts';
import type { ListReading } from './rows.ts';
import type { Draft, Origin } from './stored.ts';
import { Trial } from './trial.svelte.ts';

type Pickable = Parameters<typeof perch.choosePaths>[0]['kind'];

export const blankJob: Origin = { text: withJobDefaults(newJobText, presets.jobDefaults, 'site'), encoding: 'utf-8' };

/** A submit file, on the Build screen. */
export class JobDocument extends Document {
  readonly kind = 'job';
  protected readonly untitled = 'New job';
  readonly analysis: JobAnalysis = new JobAnalysis(this);
  readonly sender: Sender = new Sender();
  readonly trial: Trial = new Trial(this);
  /** Its Submit button offers only the cases that are new, failed or out of date. */
  offersOnlyDue: boolean = false;
  /** The commands of the field in focus. */
  lit: readonly string[] = $state.raw([]);
  /** A list that is being made a table, and waits for the answers that the Runs step asks for. */
  listReading: ListReading | undefined = $state.raw();
  /** The user's file that is open beside the table. */
  varying: string | undefined = $state();

  readonly doc: SubmitDocument = $derived(parseDocument(this.text));
  readonly isBlank: boolean = $derived(!this.path && this.text === blankJob.text);
  /** A job that nobody has touched yet is not scolded for being empty. */
  readonly problems: Diagnostic[] = $derived(this.isBlank ? [] : this.analysis.diagnostics);
  readonly home: Home = $derived({ folder: this.folder, platform: computer.platform });
  /** The command under the editor's caret. */
  readonly commandAtCaret: string | undefined = $derived.by(() => {
    const { caret } = this.model;
    if (caret === undefined) return undefined;
    const statement = this.doc.statements.find(({ range }) => range.from <= caret && caret <= range.to);
    return statement?.kind === 'command' ? statement.key : statement?.kind === 'queue' ? 'queue' : undefined;
  });

  constructor(id: string, stored: Draft) {
    const draft = stored.isBlank ? { ...stored, origin: blankJob, text: blankJob.text } : stored;
    super(id, draft, new TextModel('Submit file', submitLanguage, draft.text));
  }

  get fileName(): string {
    const program = readJobName(this.doc);
    return `${/^[\p{L}\d][\p{L}\d _-]*/u.exec(program)?.[0].replace(/[ _-]+$/, '') ?? 'job'}.sub`;
  }

  /** An untitled job has no folder until it is given its first file, and its paths start from nowhere. */
  get isHomeless(): boolean {
    return !this.path && !this.origin.folder;
  }

  override get isChecked(): boolean {
    return this.analysis.isCurrent;
  }

  protected override get stored(): Draft {
    return { ...super.stored, isBlank: this.isBlank };
  }

  copyAt(path: string): Promise<Copy> {
    return copyOfJob(this, path);
  }

  async copyToClipboard(): Promise<void> {
    await perch.copyText(this.text);
    notices.show('Copied the submit file.');
  }

  value(command: string): string | undefined {
    return commandValue(this.doc, command);
  }

  set(values: Record<string, string | undefined>): void {
    this.edit(setCommands(this.doc, values));
  }

  /** Opens the system's dialog. `use` is not called if the user cancels, and what it throws is shown. */
  async pick(title: string, kind: Pickable, use: (paths: string[]) => unknown): Promise<void> {
    await attempt(async () => {
      const paths = await perch.choosePaths({ title, kind, start: this.folder });
      if (paths.length > 0) await use(paths);
    });
  }

  settleBeside(path: string): void {
    if (this.isHomeless) this.origin = { ...this.origin, folder: dirname(path, computer.platform) };
  }

  relative(path: string): string {
    this.settleBeside(path);
    return relative(this.folder, path, computer.platform) || '.';
  }

  /** A picked file's path as the jobs should name it, which may have folders of their own. */
  inputPath(path: string): string {
    this.settleBeside(path);
    return pathForJobs(this.doc, this.home, path);
  }

  rangeOf(command: string): Range | undefined {
    return (command === 'queue' ? findQueue(this.doc) : findCommand(this.doc, command))?.range;
  }

  /** Puts the caret on a command's line in the editor. */
  reveal(command: string): void {
    const range = this.rangeOf(command);
    if (range) this.model.select({ from: range.to, to: range.to });
  }

  override close(): void {
    super.close();
    this.trial.end();
    this.analysis.end();
    if (this.isChanged) void leaveAsSaved(this, this.origin);
  }
}

export const useJob = useDocument as () => JobDocument;
