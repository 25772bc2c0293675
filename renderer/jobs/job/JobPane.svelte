<!-- @component One job: how it stands and why. -->
<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import type { ResultFile } from '../../../core/study/result-files.ts';
  import type { Job, Submission } from '../../../core/study/submission.ts';
  import type { JobSetup } from '../../../core/api/watch.ts';
  import { causeOf } from '../../../core/study/holds/cause.ts';
  import { exitInWords } from '../../../core/study/log/exit-words.ts';
  import { dirname } from '../../../core/submit/paths.ts';
  import { studyEdits } from '../../documents/edit-study.svelte.ts';
  import { tabs } from '../../documents/tabs.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { computer } from '../../state/computer.ts';
  import { history } from '../../state/history.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import FailureText from '../../ui/FailureText.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Status from '../../ui/Status.svelte';
  import { filesMoved } from '../shared/moves.svelte.ts';
  import { now } from '../shared/now.svelte.ts';
  import { jobLooks } from '../shared/states.ts';
  import JobFacts from './JobFacts.svelte';
  import JobOutput from './JobOutput.svelte';
  import Limits from './Limits.svelte';
  import Verdict from './Verdict.svelte';
  import WhyWaiting from './WhyWaiting.svelte';

  let {
    submission,
    proc,
    onclose = () => (history.chosenJobs = []),
  }: { submission: Submission; proc: number; onclose?: () => void } = $props();

  let job: Job | undefined = $state.raw();
  let setup: JobSetup = $state.raw({ files: [], resumes: false, values: [], hasProgress: false });
  let returned: ResultFile[] = $state.raw([]);
  /** A look that finds no progress number changes nothing in the submission. */
  const beat = $derived(job?.state === 'running' && setup.hasProgress && Math.floor(now() / 5000));
  $effect(() => {
    filesMoved();
    void [studyEdits.count, beat];
    const text = untrack(() => tabs.at(submission.file)?.text);
    let isWanted = true;
    const name = { submission: submission.id, proc };
    void attempt(async () => {
      const page = perch.listJobs({ submission: name.submission, offset: proc, limit: 1 });
      const [[found], itsSetup, files] = await Promise.all([
        page,
        perch.jobSetup({ ...name, text }),
        perch.listResultFiles(name),
      ]);
      if (isWanted) [job, setup, returned] = [found, itsSetup, files];
    });
    return () => (isWanted = false);
  });

  /** Once none of its files is in its usual folder, that holds another run's. */
  function folderOf({ resultsFolder }: Job): string {
    const here = returned.filter(({ state }) => state !== 'gone');
    const [nearest] = here.map(({ path }) => dirname(path!, computer.platform)).sort((a, b) => a.length - b.length);
    return nearest && here.every(({ fate }) => fate !== 'home') ? nearest : resultsFolder;
  }
</script>

<section class="card stack" aria-label="Job">
  {#if job}
    {const resultsFolder = $derived(folderOf(job))}
    {const exit = $derived(exitInWords(job))}
    <header class="row">
      <h2>Job {job.id}</h2>
      <Status {...jobLooks[job.state]} />
      <span class="grow truncate muted" title={job.label}>{job.label}</span>
      <Button
        look="subtle"
        small
        icon={FolderOpen}
        label="Open its folder"
        onclick={() => attempt(() => perch.reveal(resultsFolder))}
      />
      {#if history.selected?.jobs !== 1}
        <Button look="subtle" small icon={X} label="Close the job" onclick={onclose} />
      {/if}
    </header>

    <Verdict {job} />
    {#if job.state === 'held'}
      <Notice tone="warning">
        <FailureText message="{causeOf(job).title}." detail={job.holdReason ?? undefined} />
      </Notice>
    {:else if job.state === 'idle' && job.holdReason}
      <Notice>{job.holdReason}</Notice>
    {:else if job.state === 'failed' && exit && !job.failedBecause}
      <Notice tone="error"><b>{exit.title}.</b> {exit.advice}</Notice>
    {/if}
    {#key job.proc}
      {#if job.state === 'idle' && !job.holdReason}<WhyWaiting {submission} proc={job.proc} />{/if}
      {#if job.attempts}<JobFacts {job} {setup} />{/if}
      {#if setup.progressTrouble}<p class="small muted">No progress number. {setup.progressTrouble}</p>{/if}
      {#if job.state === 'running'}<Limits {submission} proc={job.proc} />{/if}
    {/key}
    {#if job.attempts && (job.state !== 'idle' || exit || setup.values.length)}
      <JobOutput {submission} {job} {setup} {returned} />
    {/if}
  {/if}
</section>

<style>
  section {
    flex: 30 1 380px;
    min-height: 240px;
    padding: 10px 12px 12px;
    overflow: auto;
    contain: size;
  }
  h2 {
    white-space: nowrap;
  }
</style>
