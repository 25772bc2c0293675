<!-- @component Each of the site's rules in the scheduler's order, with what it makes of the job. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleMinus from '@lucide/svelte/icons/circle-minus';
  import CirclePause from '@lucide/svelte/icons/circle-pause';
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Pencil from '@lucide/svelte/icons/pencil';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import Trash from '@lucide/svelte/icons/trash-2';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { SiteEffects } from '../../../../core/pool/site/queued-job.ts';
  import { listInWords } from '../../../../core/words.ts';
  import Status, { type StatusLook } from '../../../ui/Status.svelte';

  let { effects }: { effects: SiteEffects } = $props();

  const looks = {
    applied: { icon: Pencil, word: 'Applies', tone: 'accent' },
    skipped: { icon: CircleMinus, word: 'Skipped', tone: 'muted' },
    ignored: { icon: TriangleAlert, word: 'Not loaded', tone: 'warning' },
    failed: { icon: CircleX, word: 'Fails', tone: 'danger' },
    met: { icon: CircleCheck, word: 'Met', tone: 'good' },
    warns: { icon: TriangleAlert, word: 'Warns', tone: 'warning' },
    refuses: { icon: CircleX, word: 'Refuses', tone: 'danger' },
    unknown: { icon: CircleHelp, word: 'Unknown', tone: 'muted' },
    hold: { icon: CirclePause, word: 'Holds if', tone: 'muted' },
    release: { icon: RotateCw, word: 'Releases if', tone: 'muted' },
    remove: { icon: Trash, word: 'Removes if', tone: 'muted' },
    vacate: { icon: RotateCw, word: 'Evicts if', tone: 'muted' },
  } satisfies Record<string, StatusLook>;

  interface Row {
    name: string;
    outcome: keyof typeof looks;
    text?: string;
    reason?: string;
  }

  function withChanges({ name, outcome, reason, changes, notes = [] }: SiteEffects['steps'][number]): Row {
    const sets = changes.length ? [`It sets ${listInWords(changes.map((change) => change.name))}.`] : [];
    return { name, outcome, reason: [reason, ...sets, ...notes].join(' ') };
  }

  const groups: [heading: string, rows: Row[]][] = $derived([
    ['Changes to the whole cluster, since its jobs are made gradually', effects.clusterSteps.map(withChanges)],
    ['Changes as it is submitted, in this order', effects.steps.map(withChanges)],
    ['Conditions for taking it', effects.requirements],
    [
      'Limits while it is in the queue, beside its own',
      effects.limits.map((limit) => ({ ...limit, outcome: limit.action })),
    ],
  ]);
</script>

<table class="card" aria-label="The pool’s rules">
  {#each groups.filter(([, rows]) => rows.length) as [heading, rows] (heading)}
    <tbody>
      <tr><th class="small muted" colspan="2" scope="rowgroup">{heading}</th></tr>
      {#each rows as { name, outcome, text, reason }, place (place)}
        <tr>
          <td class="outcome"><Status {...looks[outcome]} /></td>
          <td>
            <b>{name}</b>
            {#if text}<div class="mono small">{text}</div>{/if}
            {#if reason}<div class="small muted">{reason}</div>{/if}
          </td>
        </tr>
      {/each}
    </tbody>
  {/each}
</table>

<style>
  table {
    padding: 0 10px 6px;
  }
  th {
    padding: 8px 0 2px;
  }
  td {
    padding: 3px 0;
    overflow-wrap: anywhere;
  }
  .outcome {
    width: 1px;
    padding-right: 14px;
    white-space: nowrap;
  }
</style>
