<script lang="ts">
  import Heart from '@lucide/svelte/icons/heart';
  import { flip } from 'svelte/animate';
  import { prefersReducedMotion } from 'svelte/motion';
  import { shortName } from '../../../core/pool/match/preference-words.ts';
  import type { RankedMachine } from '../../../core/pool/match/preference.ts';
  import { memoryInWords, plural } from '../../../core/words.ts';

  let { title, machines, empty }: { title: string; machines: RankedMachine[]; empty: string } = $props();

  const id = $props.id();
  const size = ({ cores, memoryMb }: RankedMachine): string => `${plural(cores, 'core')}, ${memoryInWords(memoryMb)}`;
</script>

<div class="card">
  <h2 class="compact" {id}>{title}</h2>
  <ol class="plain-list" aria-labelledby={id}>
    {#each machines as machine, place (machine.name)}
      <li
        class="row"
        title="{machine.name}: {size(machine)}"
        style:--score="{(machine.score ?? 0) * 100}%"
        animate:flip={{ duration: prefersReducedMotion.current ? 0 : 220 }}
      >
        <span class="small muted figures" aria-hidden="true">{place + 1}</span>
        <span class="truncate">{shortName(machine)}</span>
        {#if machine.prefersJob}
          <span class="keen" role="img" aria-label="Prefers this job"><Heart size={12} /></span>
        {/if}
        <span class="detail small muted truncate">{machine.state === 'free' ? size(machine) : 'busy'}</span>
      </li>
    {/each}
  </ol>
  {#if !machines.length}<p class="small muted">{empty}</p>{/if}
</div>

<style>
  .card {
    min-width: 0;
    padding: 6px;
  }
  h2,
  p {
    padding: 0 4px 4px;
  }
  li {
    gap: 5px;
    height: 22px;
    margin-top: 2px;
    padding-inline: 4px;
    border-radius: var(--radius);
    background: linear-gradient(var(--accent-soft) 0 0) 0 / var(--score) no-repeat;
    font-size: 13px;
    transition: background-size 220ms;
  }
  .keen {
    display: flex;
    color: var(--accent);
  }
  .detail {
    flex: 1 1 0;
    text-align: right;
  }
</style>
