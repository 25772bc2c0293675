import type { ClassAd } from '../../core/classad/classad.ts';
import type { Diagnostic } from '../../core/diagnostic.ts';
import { PerchError } from '../../core/errors.ts';
import { readSettings } from '../../core/pool/settings.ts';
import { applyTransforms } from '../../core/pool/transforms/apply.ts';
import { varyingAttributes } from '../../core/pool/transforms/working-ad.ts';
import { readTransforms } from '../../core/pool/transforms/read.ts';
import type { TransformStep } from '../../core/pool/transforms/transform.ts';
import { parseDocument } from '../../core/submit/document.ts';
import { expandSubmit } from '../../core/submit/jobs/expand.ts';
import { withFacts, type Need, type World } from '../../core/submit/world.ts';
import { makeJobAd } from '../../core/submit/job-ad/job-ad.ts';
import { findFacts } from '../engine/workspace/facts.ts';
import { assumedSubmitter, assumedWorld, assumptionOptions } from './assumptions.ts';
import { encodingOption, readerFor } from './encoding-option.ts';
import { readCall, type Result } from './subcommand.ts';

interface FirstJob {
  first?: { ad: ClassAd; varying: string[] };
  diagnostics: Diagnostic[];
  needs: Need[];
}

function firstJob(text: string, world: World): FirstJob {
  const expansion = expandSubmit(parseDocument(text), world);
  if (!expansion.known) return { diagnostics: expansion.diagnostics, needs: expansion.needs };
  const job = expansion.job(0);
  const { ad, diagnostics, needs } = makeJobAd(job, world);
  return {
    first: { ad, varying: varyingAttributes(job, ad, world) },
    diagnostics: [...expansion.diagnostics, ...diagnostics],
    needs: [...expansion.needs, ...needs],
  };
}

const located = (file: string, { line, message }: Diagnostic): string => `${file}:${line}: ${message}`;

function stepLines({ name, outcome, reason, changes, notes = [] }: TransformStep): string[] {
  return [
    `${name}: ${outcome}. ${reason}`,
    ...changes.map(
      ({ name, before, after }) => `  ${name} = ${after}${before === undefined ? '' : `  (was ${before})`}`,
    ),
    ...notes.map((note) => `  note: ${note}`),
  ];
}

export async function run(args: string[]): Promise<Result> {
  const { values, positionals } = readCall(args, ['CONFIG', 'FILE'], { ...assumptionOptions, ...encodingOption });
  const read = readerFor(values);
  const [config, file] = positionals as [string, string];
  const submitter = assumedSubmitter(values);
  const settings = readSettings((await read(config)).text, submitter.version);
  const transforms = readTransforms(settings);
  const unreadable = settings.problems.find(({ severity }) => severity === 'error');
  if (unreadable) throw new PerchError('site-syntax', located(config, unreadable));

  const { text } = await read(file);
  const world = assumedWorld(values, file, submitter);
  const { first, diagnostics } = await withFacts(
    world,
    (known) => firstJob(text, known),
    (needs) => findFacts(needs, { ...world, read }),
  );
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (!first)
    throw new PerchError(
      'no-jobs',
      errors[0] ? located(file, errors[0]) : `${file} queues no job that Perch can list. Check its queue statement.`,
    );

  const options = { varying: first.varying, now: world.now, submitter };
  const { ad, applied, steps, clusterSteps, failure } = applyTransforms(transforms, first.ad, options);
  const warnings = [
    ...settings.problems.map((problem) => located(config, problem)),
    ...errors.map((error) => located(file, error)),
    ...(transforms.length ? [] : [`${config} lists no rule in JOB_TRANSFORM_NAMES, so the job is unchanged.`]),
  ];
  const passes = clusterSteps
    ? [
        'The cluster, under late materialization:',
        ...clusterSteps.flatMap(stepLines),
        ...(steps === clusterSteps ? [] : ['', 'Its first job:', ...steps.flatMap(stepLines)]),
      ]
    : steps.flatMap(stepLines);
  return {
    json: { applied, job: ad.toRecord(), steps, clusterSteps, failure, warnings },
    text: [...warnings, ...passes, ...(failure ? [failure] : [])].join('\n'),
    failed: failure !== undefined,
  };
}
