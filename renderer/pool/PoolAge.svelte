<!-- @component How old the list of machines is, and the way to a fresh one. -->
<script lang="ts">
  import Clock from '@lucide/svelte/icons/clock';
  import FileText from '@lucide/svelte/icons/file-text';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import Unplug from '@lucide/svelte/icons/unplug';
  import { ageInWords } from '../../core/words.ts';
  import { run } from '../state/bridge.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { poolFile } from '../state/pool-file.svelte.ts';
  import Button from '../ui/Button.svelte';
  import type { Icon } from '../ui/icon.ts';

  const TICK_MS = 5000;
  const STALE_MS = 15 * 60_000;

  let now = $state(Date.now());
  $effect(() => {
    const timer = setInterval(() => (now = Date.now()), TICK_MS);
    return () => clearInterval(timer);
  });

  const takenAt = $derived(poolFile.current?.savedAt ?? connection.snapshot?.takenAt);
  const isBusy = $derived(poolFile.current ? poolFile.isCopying : connection.refreshing);
  const look: { icon: Icon; words: string; warns?: boolean } = $derived.by(() => {
    const age = takenAt === undefined ? undefined : ageInWords((now - takenAt) / 1000);
    if (poolFile.current) return { icon: FileText, words: `File saved ${age}` };
    if (!connection.current) return { icon: FlaskConical, words: 'Made-up machines' };
    if (takenAt === undefined) return { icon: Unplug, words: 'No machines seen yet' };
    if (connection.state.status === 'connected' || isBusy) {
      return { icon: Clock, words: `Updated ${age}`, warns: now - takenAt > STALE_MS };
    }
    return { icon: Unplug, words: `Offline: last seen ${age}`, warns: true };
  });
</script>

<div class="row small age" role="group" aria-label="Age of the machine list">
  <span
    class={['row', look.warns ? 'text-warning' : 'muted']}
    title={takenAt ? new Date(takenAt).toLocaleString() : ''}
  >
    <look.icon size={14} /><span class="truncate">{look.words}</span>
  </span>
  {#if poolFile.current || connection.current}
    <Button look="link" small icon={RefreshCw} title="F5" disabled={isBusy} onclick={() => run('refresh')}>
      {isBusy ? 'Refreshing…' : 'Refresh'}
    </Button>
  {/if}
</div>

<style>
  .age,
  span {
    gap: 5px;
  }
</style>
