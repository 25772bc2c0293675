<!-- @component A submission's held jobs by cause. One cause at a time is spelt out, to leave room for the table. -->
<script lang="ts">
  import type { HeldGroup as Group } from '../../../core/study/hold-facts.ts';
  import type { Submission } from '../../../core/study/submission.ts';
  import { perch } from '../../state/bridge.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import HeldGroup from './HeldGroup.svelte';

  let { submission, startsFolded = false }: { submission: Submission; startsFolded?: boolean } = $props();

  let groups: Group[] = $state.raw([]);
  $effect(() => {
    let isWanted = true;
    void attempt(() => perch.heldGroups(submission.id)).then((found) => {
      if (isWanted && found) groups = found;
    });
    return () => (isWanted = false);
  });

  /** Null while all are closed. */
  let chosen: number | null | undefined = $derived(startsFolded ? null : undefined);
  const open = $derived(
    chosen === null ? undefined : (groups.find(({ procs }) => procs.includes(chosen!)) ?? groups[0]),
  );
</script>

{#if groups.length}
  <section aria-label="Held jobs">
    {#each groups as group (group.procs[0])}
      <HeldGroup
        submission={submission.id}
        {group}
        isOpen={group === open}
        ontoggle={() => (chosen = group === open ? null : group.procs[0])}
      />
    {/each}
  </section>
{/if}

<style>
  section {
    flex: none;
    max-height: 36vh;
    overflow: auto;
    border: 1px solid transparent;
    border-radius: var(--radius);
    background: var(--warning-soft);
    font-size: 13px;
  }
  section > :global(div + div) {
    border-top: 1px solid var(--line);
  }
</style>
