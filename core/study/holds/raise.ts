// What must change for a job to get more of something: its request, and its own rules that would stop it short of that.
import type { Expr } from '../../classad/ast.ts';
import { ClassAd } from '../../classad/classad.ts';
import { editedComparison } from '../../classad/comparison.ts';
import { amountIn } from '../../classad/evaluation/attributes.ts';
import { tryParseExpression } from '../../classad/parse.ts';
import { printExpression } from '../../classad/print.ts';
import { references, walk } from '../../classad/references.ts';
import { attributeOf, withoutParentheses } from '../../classad/shape.ts';
import { megabytesText, timeHold } from '../../forms/failure/limits.ts';
import { REASON_START } from '../../forms/failure/terms.ts';
import { readRequest, setRequest } from '../../forms/machines/resources.ts';
import type { Raise } from '../hold-facts.ts';
import type { SubmitDocument } from '../../submit/document.ts';
import { commandValue, setCommands } from '../../submit/edit.ts';
import { overrideOf } from '../../submit/overrides.ts';
import { parseSize } from '../../submit/units.ts';
import { applyEdits, type Edit } from '../../text.ts';
import { isMeasuredIn, NextRun, overrunsIn, usageIn, type Overrun, type Usage } from './next-run.ts';

/** Attributes, with their new expressions as text. */
export type Edits = Record<string, string>;

export interface OwnedAd {
  ad: ClassAd;
  /** What its submit file sets. What a site has added to the ad is not the user's to loosen. */
  commands: Record<string, string>;
}

/** By attribute. The reason and the subcode may repeat a condition, to tell which was met. */
const ruleCommands: Record<string, string> = {
  PeriodicHold: 'periodic_hold',
  PeriodicHoldReason: 'periodic_hold_reason',
  PeriodicHoldSubCode: 'periodic_hold_subcode',
  PeriodicRemove: 'periodic_remove',
  OnExitHold: 'on_exit_hold',
};
const durationCommands: Record<string, string> = {
  AllowedJobDuration: 'allowed_job_duration',
  AllowedExecuteDuration: 'allowed_execute_duration',
};

const plain = (name: string): string => name.toLowerCase().replace(/^(?:my\.|\+)|_/g, '');

/** Starts the name of an attribute that holds the user's part of another, once a raise has changed that. */
const RAISED = 'PerchRaised';

/** An attribute's text, cut around what the user wrote. A site's transform may have put its own before and after. */
interface OwnPart {
  before: string;
  own: string;
  after: string;
}

export function ownPartOf({ ad, commands }: OwnedAd, name: string): OwnPart | undefined {
  const printed = (expr: Expr | undefined): string | undefined => expr && printExpression(withoutParentheses(expr));
  const written = Object.entries(commands).flatMap(([command, value]) => (plain(command) === plain(name) ? value : []));
  const wanted = [ad.text(RAISED + name) ?? written].flat().map((each) => printed(tryParseExpression(each)));
  const text = ad.text(name);
  const whole = text === undefined || !written.length ? undefined : tryParseExpression(text);
  if (!text || !whole) return undefined;
  if (wanted.includes(printed(whole))) return { before: '', own: text, after: '' };
  // A number of the user's may turn up anywhere in the site's formula.
  if (!Object.keys(ruleCommands).some((rule) => plain(rule) === plain(name))) return undefined;
  let found: Expr | undefined;
  walk(whole, (node) => !(found ??= wanted.includes(printed(node)) ? withoutParentheses(node) : undefined));
  return (
    found && { before: text.slice(0, found.from), own: text.slice(found.from, found.to), after: text.slice(found.to) }
  );
}

export const withOwnPart = ({ before, after }: OwnPart, own: string): string =>
  before || after ? `${before}(${own})${after}` : own;

const PERCH_TIME_REASON = new RegExp(`"${REASON_START}it ran for over [^"]*"`);

/** The limit of a rule may be an attribute that the user gives, such as `+MaxRuntime`, even if the rule is the site's. */
function givenBound(job: OwnedAd, { other, reached, bound }: Overrun): Edits | undefined {
  const { ad, commands } = job;
  const custom = Object.keys(commands)
    .filter((command) => /^(?:my\.|\+)(?!request)/i.test(command))
    .map(plain);
  const given = references(other).find(
    ({ name }) => custom.includes(plain(name)) && ownPartOf(job, name) && amountIn(ad, name),
  );
  return given && { [given.written]: String(Math.ceil((amountIn(ad, given.name)! * reached) / bound)) };
}

function raisedBound(name: string, text: string, overrun: Overrun): Edit {
  const { limit, term, node, reached } = overrun;
  const isOpen = name.startsWith('Periodic') && !references(term).some((each) => each.name === 'jobstatus');
  // A run's clock goes on while the job waits for its next, so a rule that doesn't ask would stop it there.
  const guard = limit === 'time' && isOpen ? 'JobStatus == 2 && ' : '';
  const other = String(Math.ceil(reached));
  const insert = guard + editedComparison(overrun, ({ from, to }) => text.slice(from, to), { other });
  return { from: node.from, to: node.to, insert };
}

/** The user's parts, such that a run that is otherwise like `usage` goes as far as the raise. */
function raisedParts(job: OwnedAd, { limit, amount }: Raise, usage: Usage, site: readonly Expr[] = []): Edits {
  const { ad } = job;
  const run = new NextRun(ad).run({ ...usage, [limit]: amount });
  const inTheWay = (rule: Expr | undefined): Overrun[] =>
    (rule ? overrunsIn(rule, run) : []).filter(
      (each) => each.limit === limit && !each.followsRequest && each.reached > each.bound,
    );
  const edits: Edits = Object.assign({}, ...site.flatMap(inTheWay).map((overrun) => givenBound(job, overrun)));
  for (const name of limit === 'time' ? Object.keys(durationCommands) : []) {
    if (ownPartOf(job, name) && (amountIn(ad, name) ?? Infinity) < amount) edits[name] = String(amount);
  }
  for (const name of Object.keys(ruleCommands)) {
    const part = ownPartOf(job, name);
    const sites = part ? withOwnPart(part, 'false') : (ad.text(name) ?? 'false');
    Object.assign(edits, ...inTheWay(tryParseExpression(sites)).map((overrun) => givenBound(job, overrun)));
    const text = part?.own ?? 'false';
    const changes = inTheWay(tryParseExpression(text)).flatMap((overrun) => {
      // In a formula, such as `1000 * Cores`, the attribute means something else too.
      const given = attributeOf(overrun.other) && givenBound(job, overrun);
      Object.assign(edits, given);
      return given ? [] : raisedBound(name, text, overrun);
    });
    if (changes.length) edits[name] = applyEdits(text, changes);
  }
  const reason =
    limit === 'time' && edits.PeriodicHold && (edits.PeriodicHoldReason ?? ownPartOf(job, 'PeriodicHoldReason')?.own);
  if (reason && PERCH_TIME_REASON.test(reason)) {
    const longer = timeHold({ when: 'time', action: 'hold', seconds: amount });
    edits.PeriodicHoldReason = reason.replace(PERCH_TIME_REASON, longer.reason);
  }
  return edits;
}

/** `site` has the conditions of the site's rules. */
export function ruleEdits(job: OwnedAd, raise: Raise, site: readonly Expr[]): Edits {
  return Object.fromEntries(
    Object.entries(raisedParts(job, raise, usageIn(job.ad), site)).flatMap(([name, own]) => [
      [name, withOwnPart(ownPartOf(job, name)!, own)],
      [RAISED + name, own],
    ]),
  );
}

/** None where the job has that much already. */
export function requestEdits(ad: ClassAd, { limit, amount }: Raise): Edits {
  if (limit === 'time') return {};
  const [name, wanted] = limit === 'memory' ? ['Memory', amount] : ['Disk', amount * 1024];
  const edits: Edits = (amountIn(ad, `Request${name}`) ?? 0) > wanted ? {} : { [`Request${name}`]: String(wanted) };
  // It is still that of the last run, with which a rule would compare the usage while the job waits.
  if ((amountIn(ad, `${name}Provisioned`) ?? Infinity) < wanted) edits[`${name}Provisioned`] = String(wanted);
  return edits;
}

const LONG_RUN_SECONDS = 86400;

/**
 * A limit that was raised in the queue is forgotten with the job, unless the submit file learns it too. None where the
 * file has that much already, or gives its jobs different amounts, which one number would erase.
 */
export function raiseInFile(doc: SubmitDocument, raise: Raise): Edit[] {
  const { limit, amount } = raise;
  const attributes = doc.statements.flatMap((each) =>
    each.kind === 'command' && /^(?:\+|my\.)/i.test(each.name)
      ? [[each.name.replace(/^\+|^my\./i, ''), each.name]]
      : [],
  );
  const commandOf: Record<string, string> = { ...Object.fromEntries(attributes), ...ruleCommands, ...durationCommands };
  const ad = new ClassAd();
  const commands: OwnedAd['commands'] = {};
  for (const [name, command] of Object.entries(commandOf)) {
    const value = commandValue(doc, command);
    if (value?.includes('$') && isMeasuredIn(value, limit)) return [];
    if (value) ad.setText(name, (commands[command] = value));
  }
  const usage = { ...usageIn(ad), time: LONG_RUN_SECONDS };
  const rules = Object.entries(raisedParts({ ad, commands }, raise, usage)).map(
    ([name, text]) => [Object.entries(commandOf).find(([each]) => plain(each) === plain(name))![1], text] as const,
  );
  const resource = limit === 'time' ? undefined : (`request_${limit}` as const);
  const request = resource && readRequest(doc, resource);
  const changed = [...rules.map(([command]) => command), ...(resource ? [resource] : [])];
  if (request?.isExpression || overrideOf(doc, changed)) return [];
  const hasEnough = !request || (parseSize(`${request.text} ${request.unit}`, 'MB') ?? 0) >= amount * 2 ** 20;
  return [
    ...setCommands(doc, Object.fromEntries(rules)),
    ...(hasEnough ? [] : setRequest(doc, resource!, megabytesText(amount))),
  ];
}
