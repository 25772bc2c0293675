import { basename } from 'node:path';
import type { SentJobCalls } from '../../../core/api/history.ts';
import { renderSubmitFile } from '../../../core/plan/render.ts';
import type { History } from '../lifecycle/step/history.ts';

/** From the stored plans, since the scheduler's own history has only the ads that its rules already changed. */
export function sentJobCalls({ submissions, jobs }: History): SentJobCalls {
  return {
    sentJobs: async (limits) =>
      submissions.newestFirst(0, limits.submissions).flatMap((record) => {
        const { id, file, createdAt } = record;
        const planned = jobs.page(id, 0, limits.jobsEach).map(({ plan }) => plan);
        if (!planned.length) return [];
        const text = renderSubmitFile({ commands: submissions.commands(id), jobs: planned }, record);
        return { submission: id, fileName: basename(file), createdAt, text, labels: planned.map(({ label }) => label) };
      }),
  };
}
