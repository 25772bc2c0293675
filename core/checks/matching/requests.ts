// Amounts: in the wrong unit, needed but not reserved, or more than there is.
import { comparisonsOf, type Comparison } from '../../classad/comparison.ts';
import { numberOf } from '../../classad/evaluation/attributes.ts';
import { references } from '../../classad/references.ts';
import { conjuncts, numberIn, productOf } from '../../classad/shape.ts';
import type { Fix } from '../../diagnostic.ts';
import { CONCURRENCY_LIMITS, definedLimits, mostFor, usesIn } from '../../pool/match/concurrency.ts';
import { isMatched } from '../../pool/why-not/explain.ts';
import { findCommand, setCommand, setCommands } from '../../submit/edit.ts';
import { plural, sizeInWords } from '../../words.ts';
import { realPool, type Finding, type Rule, type Subject } from '../rule.ts';
import { isOfJob } from './known.ts';
import { eachExpression, type Written } from './written.ts';

const [KB, MB, GB] = [1024, 1024 ** 2, 1024 ** 3];

export function bytesInUnitOf(attribute: string): number | undefined {
  if (/disk|^(imagesize|residentsetsize)|virtualmemory$/i.test(attribute)) return KB;
  return /memory/i.test(attribute) ? MB : undefined;
}

/** The amount that was probably meant, where the one written is too small or too large for any computer. */
function meantAmount({ attribute, other }: Comparison): number | undefined {
  const amount = productOf(other);
  if (!amount) return undefined;
  if (/^(memoryusage|requestmemory)$/.test(attribute.name) && amount >= 5e7) return Math.round(amount / MB);
  if (attribute.name === 'residentsetsize' && amount >= 2e9) return Math.round(amount / KB);
  if (!/^((total|totalslot|detected)?(memory|disk)|(cuda|gpus_)?globalmemorymb)$/.test(attribute.name))
    return undefined;
  const unit = bytesInUnitOf(attribute.name)!;
  if (amount >= 2 && amount <= (unit === MB ? 128 : 1000)) return Math.round((amount * GB) / unit);
  return unit === MB && amount >= 5e8 ? Math.round(amount / MB) : undefined;
}

export const wrongUnit: Rule = {
  id: 'condition-unit',
  severity: 'warning',
  step: 'machines',
  description: 'An amount in the wrong unit: `TotalMemory >= 16`, `MemoryUsage > 4294967296`',
  fix: '`16384`; `4096`',
  check: eachExpression(function* (written) {
    for (const comparison of written.comparisons) {
      const meant = meantAmount(comparison);
      if (meant === undefined) continue;
      const { attribute, other } = comparison;
      const amount = productOf(other)!;
      const unit = bytesInUnitOf(attribute.name)!;
      const message = `${attribute.written} counts in ${unit === MB ? 'MB' : 'KB'}, so this means ${sizeInWords(amount * unit)}. Did you mean ${sizeInWords(meant * unit)}?`;
      // Old files do ask for 32 or 64 MB.
      const severity = amount >= 32 && amount <= 1000 ? 'info' : 'warning';
      yield written.finding(other, message, { severity, fixes: written.replace(other, String(meant)) });
    }
  }),
};

/** `usual` is what a job gets without asking. */
const resources = new Map([
  ['memory', { unit: ' MB', usual: 128, given: 'only a little memory' }],
  ['disk', { unit: ' KB', usual: 1024, given: 'only the default disk space' }],
  ['cpus', { unit: '', usual: 1, given: 'only one core' }],
  ['gpus', { unit: '', usual: 0, given: 'no GPU' }],
]);

const isRequested = ({ first }: Subject, name: string): boolean =>
  [`request_${name}`, `request${name}`, `my.request${name}`].some((command) => first!.job.value(command));

function* onlyFiltered(written: Written, subject: Subject): Generator<Finding> {
  for (const clause of conjuncts(written.root!)) {
    const [comparison] = comparisonsOf(clause);
    const resource = comparison && resources.get(comparison.attribute.name);
    const bound = comparison && numberIn(comparison.other);
    if (!resource || bound === undefined || isOfJob(comparison.attribute, written) || meantAmount(comparison)) continue;
    const {
      operator,
      attribute: { name },
    } = comparison;
    const amount = operator === '>' && !resource.unit ? Math.floor(bound) + 1 : Math.ceil(bound);
    if (!/^(>=?|=\??=)$/.test(operator) || amount <= resource.usual) continue;
    if (isRequested(subject, name)) {
      if ((numberOf(written.job, `request${name}`) ?? amount) * 2 > amount) continue;
      const message = `This picks the machine, but the job may use only what request_${name} asks for, which is much less.`;
      yield written.finding(clause, message, { severity: 'info' });
      continue;
    }
    const [command, request] = [`request_${name}`, `${amount}${resource.unit}`];
    const rest = written.without(clause);
    const edits = setCommands(written.doc, { [written.command.name]: rest || undefined, [command]: request });
    const fixes = rest !== undefined && written.isInForce ? [{ label: `Write ${command} = ${request}`, edits }] : [];
    yield written.finding(
      clause,
      `This picks the machine, but reserves ${resource.given} on it. Ask with ${command}.`,
      { fixes },
    );
  }
}

export const unrequested: Rule = {
  id: 'not-requested',
  severity: 'warning',
  step: 'machines',
  description: '`Memory >= 8000` with no `request_memory`, or GPU limits with no GPU',
  fix: 'Ask for it',
  *check(subject, earlier) {
    const { first, doc } = subject;
    if (!first || !isMatched(first.jobAd.ad)) return;
    const fixes = (): Finding['fixes'] => [{ label: 'Ask for 1 GPU', edits: setCommand(doc, 'request_gpus', '1') }];
    const wantsGpu = !isRequested(subject, 'gpus');
    yield* eachExpression(function* (written) {
      if (written.role !== 'requirements' || !written.root) return;
      yield* onlyFiltered(written, subject);
      const onGpu = conjuncts(written.root)
        .flatMap(comparisonsOf)
        .find(
          ({ attribute, operator, value }) =>
            /^(cuda|gpus_)/.test(attribute.name) && value !== undefined && !operator.includes('!'),
        );
      if (wantsGpu && onGpu && !references(written.root).some(({ name }) => name === 'gpus')) {
        yield written.finding(
          onGpu.node,
          'This picks a machine with a GPU, but reserves none. Ask with request_gpus.',
          { fixes: fixes() },
        );
      }
    })(subject, earlier);
    const limit = first.job
      .names()
      .find((name) => /^(require_gpus|gpus_m(in|ax)imum_\w+)$/i.test(name) && first.job.value(name));
    const at = wantsGpu && limit && first.job.source(limit);
    if (at)
      yield { at, message: `${at.name} does nothing unless the job asks for a GPU with request_gpus.`, fixes: fixes() };
  },
};

const largest = [
  { name: 'cpus', most: 999, noun: 'core' },
  { name: 'gpus', most: 32, noun: 'GPU' },
];

export const hugeRequest: Rule = {
  id: 'huge-request',
  severity: 'warning',
  step: 'machines',
  description: 'A request beyond any likely machine, where no pool is known: `request_cpus = 4096`',
  *check(subject) {
    const { first } = subject;
    if (!first || realPool(subject) || !isMatched(first.jobAd.ad)) return;
    for (const { name, most, noun } of largest) {
      const [at, count = 0] = [first.job.source(`request_${name}`), numberOf(first.jobAd.ad, `request${name}`)];
      if (at && count > most) {
        yield {
          at,
          message: `This asks for ${plural(count, noun)} in one machine, for each job. Give what one job needs.`,
        };
      }
    }
  },
};

const MOST_OFFERED = 3;

export const concurrencyLimit: Rule = {
  id: 'concurrency-limit',
  severity: 'warning',
  step: 'runs',
  description: 'A shared limit that the connected pool does not define, or that one job exceeds',
  fix: 'Use one of the pool’s names, or take it out',
  *check({ doc, first, world }) {
    const settings = world.submitter.concurrencyLimits;
    const at = first?.job.source(CONCURRENCY_LIMITS);
    if (!first || !at || !settings) return;
    const uses = usesIn(first.job.value(CONCURRENCY_LIMITS) ?? '');
    const isPlain = findCommand(doc, CONCURRENCY_LIMITS)?.line === at.line && !at.value.includes('$');
    const defined = definedLimits(settings);
    for (const use of uses) {
      const most = mostFor(use.name, settings);
      const replacing = (label: string, name: string): Fix => {
        const texts = uses.map((each) => (each === use ? name && name + use.text.slice(use.name.length) : each.text));
        return { label, edits: setCommand(doc, CONCURRENCY_LIMITS, texts.filter(Boolean).join(', ') || undefined) };
      };
      if (most === undefined) {
        const offered = defined.length > MOST_OFFERED ? [] : defined;
        const fixes = [...offered.map(({ name }) => replacing(`Use ${name}`, name)), replacing('Take it out', '')];
        const message = `The pool defines no ${defined.length ? `limit called ${use.name}` : 'shared limits'}, so this holds no job back. Its administrator can set ${use.name.toUpperCase()}_LIMIT.`;
        yield { at, message, fixes: isPlain ? fixes : [] };
      } else if (use.amount > most) {
        yield {
          at,
          message: `Each job takes ${use.amount} of ${use.name}, but the pool has only ${most}, so none will start.`,
        };
      }
    }
  },
};
