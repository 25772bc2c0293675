import type { Rule } from '../checks/rule.ts';
import { isFedGradually, jobLimit, obstacleToFeeding, overLimitInWords } from '../study/plan/job-limits.ts';
import { takeCommon, ValueReader } from '../study/plan/job-values.ts';
import { FEEDING_COMMANDS } from '../submit/commands.ts';

/** The scheduler keeps the first job's requirements for all that it makes later, and nothing says so. */
export const fixedRequirementsRule: Rule = {
  id: 'fixed-requirements',
  severity: 'warning',
  step: 'runs',
  description: 'Requirements that differ between jobs which are fed in gradually',
  *check({ jobs, first }) {
    const feeding = FEEDING_COMMANDS.find((name) => first?.job.value(name));
    if (!first || !feeding) return;
    if (jobs.every(({ job }) => job.value('requirements') === first.job.value('requirements'))) return;
    const message = `With ${feeding}, HTCondor gives every job the first job’s requirements. Remove ${feeding}, or submit each kind of job by itself.`;
    yield { at: first.job.queue, message };
  },
};

export const jobLimitRule: Rule = {
  id: 'site-limit',
  severity: 'warning',
  step: 'runs',
  description: 'More jobs than the site takes at once. Info where they can be fed in gradually',
  *check({ expansion, jobs, first, world }) {
    const limit = jobLimit(world.submitter);
    const { known } = expansion;
    if (!first || known <= limit.jobs) return;
    const reader = new ValueReader();
    const sample = [...jobs.map(({ job }) => job), expansion.job(known - 1)].map((job) => ({
      values: reader.read(job),
    }));
    const sweep = { commands: takeCommon(sample), jobs: sample };
    if (isFedGradually(sweep)) return;
    const obstacle = obstacleToFeeding(sweep, world.submitter);
    const at = first.job.queue;
    if (obstacle) yield { at, message: overLimitInWords(known, limit, obstacle) };
    else {
      const message = `${limit.inWords}, so Perch has these ${known.toLocaleString('en')} fed to the queue gradually. To submit the file without Perch, add max_idle = 1000.`;
      yield { at, message, severity: 'info' };
    }
  },
};
