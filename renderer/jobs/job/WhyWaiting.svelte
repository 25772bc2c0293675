<!-- @component Why a job in the queue has not started. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Submission } from '../../../core/study/submission.ts';
  import type { WatchCalls } from '../../../core/api/watch.ts';
  import { toFailure } from '../../../core/errors.ts';
  import Explanation from '../../builder/machines/verdict/Explanation.svelte';
  import PoolAge from '../../pool/PoolAge.svelte';
  import { analyst, liveAnswer } from '../../state/analyst.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { connection } from '../../state/connection.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { poolFile } from '../../state/pool-file.svelte.ts';
  import Button from '../../ui/Button.svelte';

  let { submission, proc }: { submission: Submission; proc: number } = $props();

  /** The scheduler is not asked about a job that is only passed on the way down the table, or is about to start. */
  const DWELL_MS = 600;
  const YOUNG_MS = 10_000;

  const name = $derived(submission.connection);
  const isOwnPool = $derived(connection.current?.name === name && !poolFile.current);
  const isConnected = $derived(connection.state.status === 'connected');
  let queued: Awaited<ReturnType<WatchCalls['queuedJobAd']>> | undefined = $state.raw();

  $effect(() => {
    if (!isOwnPool) return;
    void isConnected;
    const { id, createdAt } = untrack(() => submission);
    const ask = async (): Promise<void> => {
      queued = await perch
        .queuedJobAd({ submission: id, proc })
        .catch((error: unknown) => ({ absent: toFailure(error).message }));
    };
    const timer = setTimeout(() => void attempt(ask), Math.max(DWELL_MS, createdAt + YOUNG_MS - Date.now()));
    return () => clearTimeout(timer);
  });

  const waiting = liveAnswer(async () => {
    if (!queued || !('ad' in queued)) return undefined;
    const now = Math.floor(Date.now() / 1000);
    return analyst.query('explainQueued', { ad: queued.ad, now, version: analyst.submitter.version });
  });
</script>

{#if !isOwnPool}
  <p class="muted">
    To say why it waits, Perch needs the machines of {name}.
    {#if connection.all.some((each) => each.name === name)}
      <Button look="link" small onclick={() => attempt(() => connection.use(name))}>Use {name}</Button>
    {/if}
  </p>
{:else if waiting.value}
  {#if waiting.value.cause}<p>{waiting.value.cause}</p>{/if}
  {#if waiting.value.whyNot}
    <Explanation whyNot={waiting.value.whyNot}>
      {#snippet aside()}<PoolAge />{/snippet}
    </Explanation>
  {/if}
{:else}
  <p class="muted">{queued && 'absent' in queued ? queued.absent : 'It is in the queue, waiting for a machine.'}</p>
{/if}
