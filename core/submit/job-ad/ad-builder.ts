import { ClassAd } from '../../classad/classad.ts';
import { evaluateAttribute } from '../../classad/evaluation/evaluate.ts';
import { parseExpression } from '../../classad/parse.ts';
import type { Scalar, Value } from '../../classad/value.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import type { RuleId, Severity } from '../../rules.ts';
import { sameName } from '../../text.ts';
import { listInWords } from '../../words.ts';
import { commandKey } from '../commands.ts';
import type { ExpandedJob } from '../jobs/expand.ts';
import { resolve } from '../paths.ts';
import { Lookup, type World } from '../world.ts';
import { submittedFiles, type JobFiles } from './job-files.ts';
import { hasFeature, jobValue, readBoolean, readInteger, setting, universeOf, type Feature } from './values.ts';

/** A value as a message quotes it. */
export function shown(value: string): string {
  return `“${value.length > 60 ? `${value.slice(0, 60)}…` : value}”`;
}

/**
 * One job's ad in the making. Most commands can also be written as the attribute that they set, which is their
 * `otherName`. A fault is recorded and the work goes on, so that every fault shows at once.
 */
export class AdBuilder {
  readonly job: ExpandedJob;
  readonly world: World;
  readonly ad: ClassAd;
  readonly files: JobFiles;
  readonly lookup: Lookup;
  readonly universe: string;
  readonly diagnostics: Diagnostic[] = [];

  constructor(job: ExpandedJob, world: World, ad: ClassAd) {
    this.job = job;
    this.world = world;
    this.ad = ad;
    this.files = submittedFiles(job, world);
    this.lookup = new Lookup(world);
    this.universe = universeOf(job, world.submitter);
  }

  has(feature: Feature): boolean {
    return hasFeature(this.world.submitter, feature);
  }

  setting(name: string): string | undefined {
    return setting(this.world.submitter, name);
  }

  isOn(settingName: string): boolean {
    return readBoolean(this.setting(settingName) ?? 'false') === true;
  }

  /** Where a name leads from the job's folder. */
  locate(written: string): string {
    return resolve(this.files.folder, written, this.world.platform);
  }

  text(command: string, otherName?: string): string | undefined {
    return jobValue(this.job, command, otherName);
  }

  boolean(command: string, otherName?: string): boolean | undefined {
    return this.read(command, otherName, readBoolean, 'true or false');
  }

  integer(command: string, otherName?: string): bigint | undefined {
    return this.read(command, otherName, readInteger, 'a whole number');
  }

  /** One of `choices`, in their spelling. */
  choice(command: string, otherName: string, choices: readonly string[]): string | undefined {
    const find = (text: string): string | undefined => choices.find((one) => sameName(one, text));
    return this.read(command, otherName, find, choices);
  }

  private read<T>(
    command: string,
    otherName: string | undefined,
    parse: (text: string) => T | undefined,
    expected: string | readonly string[],
  ): T | undefined {
    const text = this.text(command, otherName);
    const value = text === undefined ? undefined : parse(text);
    if (text !== undefined && value === undefined) {
      const words = typeof expected === 'string' ? expected : listInWords(expected, 'or');
      this.refuse('bad-value', [command, otherName], `${command} must be ${words}, not ${shown(text)}.`);
    }
    return value;
  }

  /** What an attribute of the ad so far comes to. */
  valueOf(attribute: string): Value {
    if (!this.ad.has(attribute)) return undefined;
    const { now, seed, submitter } = this.world;
    return evaluateAttribute(attribute, { my: this.ad, now, seed, version: submitter.version });
  }

  stringOf(attribute: string): string | undefined {
    const value = this.valueOf(attribute);
    return typeof value === 'string' ? value : undefined;
  }

  /** Undefined sets nothing. */
  set(attribute: string, value: Scalar): void {
    if (value !== undefined) this.ad.setValue(attribute, value);
  }

  setDefault(attribute: string, value: Scalar): void {
    if (!this.ad.has(attribute)) this.set(attribute, value);
  }

  /** Whether `text` parses. If not, `command` gets the blame, with `advice` in place of the parser's words. */
  checkExpression(text: string, command: string | Names, advice?: string): boolean {
    const parsed = parseExpression(text, { version: this.world.submitter.version });
    if (!parsed.ok)
      this.refuse('bad-expression', command, `HTCondor can't read ${shown(text)}. ${advice ?? parsed.message}`);
    return parsed.ok;
  }

  setExpression(attribute: string, text: string | undefined, command: string, advice?: string): void {
    if (text === undefined) return;
    this.checkExpression(text, [command, attribute], advice);
    this.ad.setText(attribute, text);
  }

  /** The command's value, as the attribute's expression. */
  copyExpression(command: string, attribute: string): void {
    this.setExpression(attribute, this.text(command, attribute), command);
  }

  refuse(rule: RuleId, command: string | Names, message: string): void {
    this.report('error', rule, command, message);
  }

  warn(rule: RuleId, command: string | Names, message: string): void {
    this.report('warning', rule, command, message);
  }

  /** It goes on the first of the commands that the file sets, or else on the queue statement. */
  private report(severity: Severity, rule: RuleId, command: string | Names, message: string): void {
    const names = [command].flat().filter((name) => name !== undefined);
    const source = names.map((name) => this.job.source(name)).find(Boolean);
    const { line, range } = source ?? this.job.queue;
    if (this.diagnostics.some((earlier) => earlier.message === message)) return;
    const hasValue = source && source.valueRange.to > source.valueRange.from;
    this.diagnostics.push({
      rule,
      severity,
      message,
      line,
      range: hasValue ? source.valueRange : range,
      command: commandKey(names[0]!),
    });
  }
}

/** A command, then other commands that may be the cause. */
type Names = [string, ...(string | undefined)[]];
