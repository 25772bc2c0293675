// Resources that a job needs but does not reserve, and amounts that no computer has.
import { numberOf } from '../../classad/attributes.ts';
import { comparisonsOf } from '../../classad/comparison.ts';
import { references } from '../../classad/references.ts';
import { conjuncts, numberIn } from '../../classad/shape.ts';
import { setCommand, setCommands } from '../../submit/edit.ts';
import { isMatched } from '../../why-not/explain-file.ts';
import { plural } from '../../words.ts';
import type { Finding, Rule, Subject } from '../rule.ts';
import { isOfJob, realPool } from './known.ts';
import { eachExpression, type Written } from './written.ts';
import { meantAmount } from './wrong-unit.ts';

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
