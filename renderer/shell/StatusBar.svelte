<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import FileText from '@lucide/svelte/icons/file-text';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import Plug from '@lucide/svelte/icons/plug';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Unplug from '@lucide/svelte/icons/unplug';
  import type { Verdict } from '../../core/pool/match/verdict.ts';
  import { transferInWords } from '../../core/api/submissions.ts';
  import { runsOnlyDue } from '../../core/study/provenance/due.ts';
  import { durationInWords, plural } from '../../core/words.ts';
  import { tabs } from '../documents/tabs.svelte.ts';
  import CancelTransfer from '../jobs/CancelTransfer.svelte';
  import RunButtons from '../jobs/shared/RunButtons.svelte';
  import { run } from '../state/bridge.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { watchDue } from '../state/due.svelte.ts';
  import { history } from '../state/history.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import { poolFile } from '../state/pool-file.svelte.ts';
  import Button from '../ui/Button.svelte';

  const statusWords = {
    connected: 'connected',
    connecting: 'connecting…',
    disconnected: 'not connected',
    lost: 'connection lost',
  };
  const { status } = $derived(connection.state);
  const draft = $derived(tabs.job);
  const verdict = $derived(draft.analysis.result?.verdict);
  const jobs = $derived(draft.analysis.result?.jobs);
  const errors = $derived(draft.problems.filter(({ severity }) => severity === 'error'));
  const upload = $derived(
    [...history.transfers.values()].find(
      ({ direction, submission }) =>
        direction === 'up' && history.rows.some(({ id, file }) => id === submission && draft.isAt(file)),
    ),
  );
  const progress = $derived(upload ? ` ${Math.floor((100 * upload.bytesDone) / upload.bytes)} %` : '');
  const due = watchDue(() => ({ file: navigation.screen === 'builder' ? draft.path : undefined, text: draft.text }));
  $effect(() => {
    draft.offersOnlyDue = runsOnlyDue(due.value);
  });

  function outlook({ fit, free, waitSeconds }: Verdict): string {
    if (waitSeconds) return ` after ${durationInWords(waitSeconds)}`;
    return fit ? `, ${free.toLocaleString('en')} free` : '';
  }
</script>

<footer class={['row', { choice: runsOnlyDue(due.value) }]} data-pane>
  {#if poolFile.current}
    <span class="row file" title={poolFile.current.path}>
      <FileText size={16} />
      <span class="name truncate">{poolFile.name}</span>
      <span class="muted aside">saved file, not a live pool</span>
    </span>
    <Button look="link" onclick={() => poolFile.close()}>
      <span class="name truncate">Back to {connection.current?.name ?? 'the sample pool'}</span>
    </Button>
  {:else}
    <Button
      look="subtle"
      icon={connection.current ? (status === 'connected' ? Plug : Unplug) : FlaskConical}
      onclick={() => run('showSettings')}
    >
      <span class="name truncate">{connection.current?.name ?? 'Sample pool'}</span>
      <span class="muted aside">{connection.current ? statusWords[status] : 'made-up machines, to try Perch'}</span>
    </Button>
  {/if}
  <span class="grow"></span>
  {#if navigation.screen === 'builder'}
    {#if upload}
      <span class="muted truncate figures">{transferInWords(upload)}</span>
      <CancelTransfer transfer={upload} />
    {:else if errors[0]}
      <Button look="subtle" title="Show the first one" onclick={() => draft.model.select(errors[0]!.range)}>
        <span class="row text-danger"><CircleX size={16} /></span>
        {plural(errors.length, 'error')}
      </Button>
    {/if}
    {#if !upload && jobs !== undefined && !runsOnlyDue(due.value)}
      <span class="count">{jobs === null ? 'Number of jobs unknown' : plural(jobs, 'job')}</span>
    {/if}
    <div role="status" aria-label="Machines that fit" hidden={Boolean(upload)}>
      {#if verdict}
        <Button look="subtle" onclick={() => draft.showPage('machines')}>
          <span class={['row', verdict.fit ? 'text-good' : 'text-warning']}>
            {#if verdict.fit}<CircleCheck size={16} />{:else}<TriangleAlert size={16} />{/if}
          </span>
          {verdict.fit.toLocaleString('en')} of {plural(verdict.machines, 'machine')} fit{outlook(verdict)}
        </Button>
      {:else if connection.current && !connection.snapshot}
        <Button look="link" disabled={connection.refreshing} onclick={() => run('refresh')}>
          Connect to see the machines
        </Button>
      {/if}
    </div>
    <RunButtons
      due={due.value}
      busy={draft.sender.isBusy && `Submitting…${progress}`}
      hasKeys
      onrun={(which) => run(which === 'all' && draft.offersOnlyDue ? 'submitAll' : 'submit')}
    />
  {/if}
</footer>

<style>
  footer {
    padding: 8px 12px 8px 0;
    white-space: nowrap;
  }
  .file {
    padding-left: 12px;
  }
  .name {
    max-width: 22vw;
  }
  .count {
    padding-right: 16px;
    border-right: 1px solid var(--control-line);
  }
  @media (max-width: 700px) {
    footer:has(.text-danger) .count {
      display: none;
    }
  }
  @media (max-width: 900px) {
    .choice {
      flex-wrap: wrap;
      justify-content: flex-end;
    }
    footer {
      padding-block: 4px;
    }
    .aside {
      display: none;
    }
  }
</style>
