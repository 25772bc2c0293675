// The file's expressions as jobs get them, and the way back from a part of one to its place in the file.
import type { Expr } from '../../classad/ast.ts';
import type { ClassAd } from '../../classad/classad.ts';
import { comparisonsOf, isComparing, type Comparison } from '../../classad/comparison.ts';
import { readExpression, replaceParts } from '../../classad/expression-text.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { walk } from '../../classad/references.ts';
import { conjuncts, withoutParentheses } from '../../classad/shape.ts';
import type { Fix } from '../../diagnostic.ts';
import { oncePer, remembered } from '../../remember.ts';
import { commandKey } from '../../submit/commands.ts';
import type { Command, SubmitDocument } from '../../submit/document.ts';
import { findCommand, setCommand } from '../../submit/edit.ts';
import { applyEdits, textAt, type Edit, type Range } from '../../text.ts';
import type { Finding, Rule, Subject } from '../rule.ts';

/** A policy is a condition on the job alone, `gpus` is one on a GPU, and an amount is no condition. */
type Role = 'requirements' | 'rank' | 'policy' | 'gpus' | 'amount';

const roles: [Role, RegExp][] = [
  ['requirements', /^(my\.)?requirements$/],
  ['rank', /^(my\.)?rank$/],
  ['policy', /^(my\.)?((periodic|on_?exit)_?(hold|release|remove|vacate)|retry_until|leave_in_queue|noop_job)$/],
  ['gpus', /^require_gpus$/],
  ['amount', /^(request_(memory|disk|cpus|gpus)|next_job_start_delay|(periodic|on_exit)_hold_(reason|subcode))$/],
];

/** Of a command whose value differs from job to job. */
const MOST_VALUES = 10;

export class Written {
  readonly doc: SubmitDocument;
  readonly command: Command;
  readonly role: Role;
  readonly job: ClassAd;
  /** With macros expanded. */
  readonly text: string;
  /** Undefined where HTCondor can't read the text. */
  readonly root: Expr | undefined;
  /** Parents first. */
  readonly nodes: Expr[] = [];

  constructor({ doc, world }: Subject, command: Command, role: Role, text: string, job: ClassAd) {
    const parse = (source: string): Expr | undefined => tryParseExpression(source, world.submitter);
    const plain = parse(text);
    // condor_submit wraps requirements first, so it takes `a) || (b`.
    const wrapped = !plain && role === 'requirements' ? parse(`(${text})`) : undefined;
    this.doc = doc;
    this.command = command;
    this.role = role;
    this.job = job;
    this.text = wrapped ? `(${text})` : text;
    this.root = plain ?? wrapped;
    if (this.root) walk(this.root, (node) => void this.nodes.push(node));
  }

  get isAboutMachines(): boolean {
    return this.role === 'requirements' || this.role === 'rank';
  }

  readonly of = ({ from, to }: Range): string => this.text.slice(from, to);

  get comparisons(): Comparison[] {
    return this.nodes.filter(isComparing).flatMap(comparisonsOf);
  }

  /** Where a part is in the command's own value. Undefined if a macro has a hand in it. */
  spelt(part: Range): Range | undefined {
    const { value } = this.command;
    if (value === this.text) return { from: part.from, to: part.to };
    const piece = this.of(part);
    const places = (text: string): number[] =>
      Array.from(text.matchAll(new RegExp(RegExp.escape(piece), 'g')), ({ index }) => index);
    const [expanded, own] = [places(this.text), places(value)];
    const from = expanded.length === own.length ? own[expanded.indexOf(part.from)] : undefined;
    return from === undefined ? undefined : { from, to: from + piece.length };
  }

  /** The command's value with a part replaced. */
  changed(part: Range, insert: string): string | undefined {
    const place = this.spelt(part);
    return place && applyEdits(this.command.value, [{ ...place, insert }]);
  }

  /** The command's value without one of the conditions that && joins. */
  without(clause: Expr): string | undefined {
    const source = readExpression(this.command.value);
    if ('problem' in source) return undefined;
    const own = conjuncts(source.root).find(
      (expr) => textAt(source, withoutParentheses(expr)) === this.of(withoutParentheses(clause)),
    );
    return own && replaceParts(source, '&&', new Map([[own, '']]));
  }

  /** None where the value stands in an included file or a row. An empty value removes the command. */
  setTo(label: string, value: string | undefined, further: Edit[] = []): Fix[] {
    const { doc, command } = this;
    if (value === undefined || !this.isInFile) return [];
    const { isInForce } = this;
    if (!isInForce && command.block !== undefined) return [];
    const edits = isInForce
      ? setCommand(doc, command.name, value || undefined)
      : [{ ...command.valueRange, insert: value }];
    return [{ label, edits: [...edits, ...further] }];
  }

  replace(part: Range, insert: string, label: string = `Write ${insert}`): Fix[] {
    return this.setTo(label.length > 60 ? 'Correct it' : label, this.changed(part, insert));
  }

  finding(part: Range, message: string, more: Pick<Finding, 'fixes' | 'severity'> = {}): Finding {
    const { value, valueRange } = this.command;
    const place = this.doc.text.slice(valueRange.from, valueRange.to) === value ? this.spelt(part) : undefined;
    const range = place && { from: valueRange.from + place.from, to: valueRange.from + place.to };
    return { at: this.command, range, message, ...more };
  }

  /** It is the line that an edit by the command's name would change. */
  get isInForce(): boolean {
    return findCommand(this.doc, this.command.name)?.line === this.command.line;
  }

  get isInFile(): boolean {
    const { line, key } = this.command;
    return this.doc.statements.some((each) => each.kind === 'command' && each.line === line && each.key === key);
  }
}

const writtenIn = oncePer((subject: Subject): Written[][] => {
  const byPlace = new Map<string, Map<string, Written>>();
  let commands: { name: string; role: Role }[] = [];
  subject.jobs.forEach(({ job, jobAd }, index) => {
    const isFirst = job.queue.line !== subject.jobs[index - 1]?.job.queue.line;
    if (isFirst) {
      commands = job.names().flatMap((name) => {
        const role = roles.find(([, pattern]) => pattern.test(commandKey(name)))?.[0];
        return role ? [{ name, role }] : [];
      });
    }
    for (const { name, role } of commands) {
      const [command, text] = [job.source(name), job.value(name)];
      if (!command || !text) continue;
      const values = remembered(byPlace, `${command.line} ${command.key}`, () => new Map<string, Written>());
      if (values.size < MOST_VALUES && !values.has(text)) {
        values.set(text, new Written(subject, command, role, text, jobAd.ad));
      }
    }
    if (isFirst) commands = commands.filter(({ name }) => job.varies(name));
  });
  return Array.from(byPlace.values(), (values) => [...values.values()]);
});

/** A rule's check that looks at one expression at a time. A fault that many jobs share is reported for the first. */
export function eachExpression(check: (written: Written, subject: Subject) => Iterable<Finding>): Rule['check'] {
  return function* (subject) {
    for (const values of writtenIn(subject)) {
      const found = values.values().map((written) => [...check(written, subject)]);
      yield* found.find((findings) => findings.length) ?? [];
    }
  };
}
