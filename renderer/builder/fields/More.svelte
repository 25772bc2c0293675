<!-- @component Fields that few jobs need. They come out when in use, at fault, or under the editor's caret. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import { useJob } from '../../documents/job.svelte.ts';

  interface Props {
    label: string;
    commands: string[];
    isInUse: boolean;
    children: Snippet;
  }

  let { label, commands, isInUse, children }: Props = $props();
  const draft = useJob();
  let open = $state(false);

  const isWanted = $derived(
    isInUse ||
      commands.includes(draft.commandAtCaret ?? '') ||
      draft.analysis.diagnostics.some(({ command }) => commands.includes(command ?? '')),
  );
  $effect(() => {
    if (isWanted) open = true;
  });
</script>

<details bind:open>
  <summary class="row"><ChevronRight size={16} />{label}</summary>
  <div class="stack">{@render children()}</div>
</details>

<style>
  details {
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }
  :global(details) + details {
    margin-top: -10px;
  }
  :global(details[open]) + details {
    margin-top: 0;
  }
  summary {
    gap: 4px;
    min-height: 28px;
    border-radius: var(--radius);
    user-select: none;
  }
  summary:hover {
    background: var(--hover);
  }
  div {
    gap: 20px;
    padding-top: 10px;
  }
</style>
