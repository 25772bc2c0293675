// Why a machine turns a job down, from the part of its own Requirements that fails.
import type { Expr } from '../../classad/ast.ts';
import type { Ad } from '../../classad/classad.ts';
import { comparisonsOf } from '../../classad/comparison.ts';
import { textOf } from '../../classad/evaluation/attributes.ts';
import { evaluate, evaluateAttribute, type Context } from '../../classad/evaluation/evaluate.ts';
import { printExpression, printValue } from '../../classad/print.ts';
import { references } from '../../classad/references.ts';
import { attributeOf, conjuncts, literalOf, withoutParentheses } from '../../classad/shape.ts';
import { isTrue } from '../../classad/value.ts';
import { machineComparisonOf } from '../../submit/literal.ts';
import { sameName } from '../../text.ts';
import { listInWords, shortened, someInWords } from '../../words.ts';
import type { Bitset } from '../match/bitset.ts';
import type { Matcher } from '../match/matcher.ts';
import { whenEmpty } from '../match/slot.ts';
import type { Machine, Snapshot } from '../match/snapshot.ts';
import { partsOfJob, type ExplainedJob, type ParsedClause } from '../site/queued-job.ts';
import { factsInWords, needInWords } from './condition-words.ts';
import { isAboutSystem } from './conditions.ts';

const DEEPEST = 10;
const MACHINES_ASKED = 30;
const REASONS_LISTED = 3;

interface Meeting extends Context {
  my: Ad;
  target: Ad;
}

/** The first failing part, followed through the attributes that it names, and the attribute that holds it. */
function failingPart(holder: string, meeting: Meeting, depth = 0): { holder: string; part: Expr } | undefined {
  const whole = meeting.my.get(holder.toLowerCase());
  const failing = conjuncts(whole).find((part) => !isTrue(evaluate(part, meeting)));
  if (!failing) return undefined;
  const named = attributeOf(failing);
  const inner = named && named.scope !== 'target' && depth < DEEPEST && failingPart(named.written, meeting, depth + 1);
  const isPlainFlag = inner && inner.part.kind === 'literal' && named.name !== 'start';
  return inner && !isPlainFlag ? inner : { holder, part: withoutParentheses(failing) };
}

function reasonInWords(part: Expr, meeting: Meeting): string {
  const { my: slot, target: job } = meeting;
  if (literalOf(part) === false) return 'it is set to take no jobs';
  const { attribute, operator = '', value } = machineComparisonOf(part) ?? {};
  const name = attribute?.name ?? '';
  if (/^(owner|user)$/.test(name) && typeof value === 'string') {
    if (operator === '!=' || operator === '=!=') return `it takes no jobs from ${value}`;
    if (operator === '==' || operator === '=?=') return `it takes jobs only from ${value}`;
  }
  const isIdleTest = comparisonsOf(part).some(
    (each) => each.operator.startsWith('>') && /^(keyboard|console)idle$/.test(each.attribute.name),
  );
  if (isIdleTest) return 'it is waiting for its owner to stop using it';
  const wantsMore = operator.startsWith('>');
  if (name === 'requestgpus' && wantsMore && value === (operator === '>' ? 0n : 1n)) {
    return 'it takes only jobs that ask for a GPU';
  }
  const facts = references(part).map(({ name: key, written, scope }) => {
    const isOwn = scope === 'my' || (!scope && slot.get(key));
    const held = evaluateAttribute(key, isOwn ? meeting : { ...meeting, my: job, target: slot });
    if (held === undefined) return `${isOwn ? 'it' : 'the job'} has no ${written}`;
    return `${isOwn ? 'its' : "the job's"} ${written} is ${shortened(printValue(held))}`;
  });
  return listInWords([...new Set(facts)].slice(0, REASONS_LISTED)) || 'its own rule is not met';
}

/** "it takes no jobs from bob (START: TARGET.Owner =!= "bob")". */
function refusalInWords(slot: Ad, job: Ad, options: Context): string {
  const meeting = { ...options, my: slot, target: job };
  const failing = failingPart('Requirements', meeting);
  if (!failing) return 'it does not say which jobs it takes';
  const holder = failing.holder.replace(/^start$/i, 'START');
  return `${reasonInWords(failing.part, meeting)} (${holder}: ${shortened(printExpression(failing.part))})`;
}

/** A sentence for each reason. Only the first machines are asked, as there may be thousands. */
export function refusalsOf(matcher: Matcher, job: Ad, refusing: Bitset, fitting: Bitset, count: number): string[] {
  const { slots, machines } = matcher.snapshot;
  const reasons = new Map<string, string>();
  for (const index of refusing) {
    const slot = slots[index]!;
    const { name, slots: siblings } = machines[slot.machine]!;
    if (siblings.some((sibling) => fitting.has(sibling.index))) continue;
    if (!reasons.has(name)) reasons.set(name, refusalInWords(whenEmpty(slot), job, matcher.options));
    if (reasons.size === MACHINES_ASKED) break;
  }
  const groups = [...Map.groupBy(reasons.keys(), (name) => reasons.get(name)!)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, REASONS_LISTED);
  const sentences = groups.map(([reason, names]) =>
    names.length === 1
      ? `${names[0]} refuses the job: ${reason}.`
      : `${someInWords(names)} refuse the job. On each, ${reason}.`.replace(/\. On each, it /, ': each '),
  );
  const rest = count - groups.reduce((sum, [, names]) => sum + names.length, 0);
  return rest > 0
    ? [...sentences, `Another ${rest.toLocaleString('en')} ${rest === 1 ? 'refuses' : 'refuse'} it too.`]
    : sentences;
}

const FAULTS_LISTED = 3;

const stateWords: Record<string, string> = {
  Claimed: 'it is running another job',
  Matched: 'it is about to start another job',
  Preempting: 'it is stopping another job',
  Drained: 'it is being emptied of jobs',
};

/** One sentence on why the machine takes the job or does not, going by its best slot. */
function sentenceFor(matcher: Matcher, job: ExplainedJob, { name, slots }: Machine): string {
  const { options } = matcher;
  const parts = partsOfJob(job, options.version);
  const unmet = (slot: Ad): ParsedClause[] =>
    parts.filter(({ expr }) => !isTrue(evaluate(expr, { ...options, my: job.ad, target: slot })));

  const needs = (faults: ParsedClause[]): string => listInWords(faults.map(({ expr }) => needInWords(expr, job.ad)));

  const { free, busy, refuse } = matcher.standing();
  if (slots.some(({ index }) => free.has(index))) return `${name} can start the job now.`;
  const taken = slots.find(({ index }) => busy.has(index));
  if (taken) {
    const short = unmet(taken);
    const left = factsInWords(short, job.ad, taken);
    const why =
      stateWords[textOf(taken, 'state') ?? ''] ??
      (left ? `it ${left} free, and the job needs ${needs(short)}` : 'other jobs leave it no room');
    return `${name} fits the job but is busy: ${why}.`;
  }
  const refusing = slots.find(({ index }) => refuse.has(index));
  if (refusing) return `${name} refuses the job: ${refusalInWords(whenEmpty(refusing), job.ad, options)}.`;

  const [nearest] = slots
    .map(whenEmpty)
    .map((slot) => ({ slot, faults: unmet(slot).slice(0, FAULTS_LISTED) }))
    .sort((a, b) => a.faults.length - b.faults.length);
  const { slot, faults } = nearest!;
  if (!faults.length) return `${name} does not fit: the job has no requirements to match.`;
  const has = factsInWords(faults, job.ad, slot);
  const isAssumed = faults.some(({ origin, expr }) => origin === 'appended' && isAboutSystem(expr));
  const aside = isAssumed ? " (HTCondor assumes the access point's system unless the job names one)" : '';
  return `${name} does not fit: ${has && `it ${has}, and `}the job needs ${needs(faults)}${aside}.`;
}

/** The pool query. Undefined while there is no job to ask about. */
export function explainMachine(
  { machines }: Snapshot,
  { name }: { name: string },
  job?: { matcher: Matcher; jobAd: ExplainedJob },
): string | undefined {
  const machine = machines.find((each) => sameName(each.name, name));
  return machine ? job && sentenceFor(job.matcher, job.jobAd, machine) : `The pool has no machine named ${name}.`;
}
