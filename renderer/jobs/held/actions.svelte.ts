import type { HoldFix, JobAction } from '../../../core/study/hold-facts.ts';
import type { JobChoice } from '../../../core/api/holds.ts';
import { actionsDone, amountInWords, limitNames } from '../../../core/study/holds/amounts.ts';
import { heldAgainInWords } from '../../../core/study/holds/groups.ts';
import { listInWords, plural } from '../../../core/words.ts';
import { perch } from '../../state/bridge.ts';
import { attempt, notices } from '../../state/notices.svelte.ts';
import { questions } from '../../state/question.svelte.ts';

const FILES_NAMED = 3;

/** Asks only where work would be lost, or done in vain. */
async function isAgreed(action: JobAction, choice: JobChoice): Promise<boolean> {
  const { idle, running, held } = await perch.countInQueue(choice);
  const lost = `${plural(running, 'running job')} will be stopped, and lose the work that is not in a restart file.`;
  if (action === 'hold' && running) {
    const title = `Hold ${plural(idle + running, 'job')}?`;
    return (await questions.ask({ title, text: lost, answers: ['Hold'] })) !== undefined;
  }
  const text = action === 'release' && heldAgainInWords(await perch.heldGroups(choice.submission), choice.procs);
  if (text) return (await questions.ask({ title: 'Release anyway?', text, answers: ['Release'] })) !== undefined;
  if (action !== 'remove') return true;
  const title = `Remove ${plural(idle + running + held, 'job')} from the pool?`;
  const kept = `${running ? `${plural(running, 'running job')} will be stopped. ` : ''}Results that have come back are kept, and you can resubmit later.`;
  return (await questions.ask({ title, text: kept, answers: ['Remove'] })) !== undefined;
}

function filesInWords(changed: string[]): string {
  if (!changed.length) return 'No file has changed since the submit. Sent them again';
  const others = changed.length - FILES_NAMED;
  return `Sent ${listInWords(others > 1 ? [...changed.slice(0, FILES_NAMED), plural(others, 'other file')] : changed)}`;
}

/** What the user asks of jobs in the pool, one thing at a time. */
class JobActions {
  isBusy: boolean = $state(false);

  run(action: JobAction, choice: JobChoice): Promise<void> {
    return this.#alone(async () => {
      if (!(await isAgreed(action, choice))) return;
      const count = await perch.actOnJobs({ ...choice, action });
      notices.show(actionsDone(action, count), count ? 'good' : 'info');
    });
  }

  fix(fix: HoldFix, choice: JobChoice): Promise<void> {
    if (fix.kind === 'release') return this.run('release', choice);
    const tell = (released: number, what: string): void =>
      released
        ? notices.show(`${what}, and released ${plural(released, 'job')}.`)
        : notices.show(actionsDone('release', 0), 'info');
    return this.#alone(async () => {
      if (fix.kind === 'send-files') {
        const { released, changed } = await perch.sendFilesAndRelease(choice);
        return tell(released, filesInWords(changed));
      }
      const { limit, amount } = fix;
      const released = await perch.raiseAndRelease({ ...choice, limit, amount });
      tell(released, `Raised ${limitNames[limit]} to ${amountInWords(limit, amount)}`);
    });
  }

  async #alone(work: () => Promise<void>): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    await attempt(work);
    this.isBusy = false;
  }
}

export const jobActions = new JobActions();
