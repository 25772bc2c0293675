<!-- @component A rule as one sentence, with the handle that moves it. -->
<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import GripVertical from '@lucide/svelte/icons/grip-vertical';
  import X from '@lucide/svelte/icons/x';
  import { whyNeverReached } from '../../../core/admin/routing/reach.ts';
  import { routeInWords } from '../../../core/admin/routing/actions.ts';
  import Button from '../../ui/Button.svelte';
  import Status from '../../ui/Status.svelte';
  import { useRouting } from './routing.svelte.ts';

  interface Props {
    index: number;
    isOpen: boolean;
    ontoggle: () => void;
    ondrag: () => void;
    onremove: () => void;
  }

  let { index, isOpen, ontoggle, ondrag, onremove }: Props = $props();
  const routing = useRouting();
  let heading: HTMLElement;

  const { name } = $derived(routing.current.routes[index]!);
  const never = $derived(whyNeverReached(routing.current.routes, index));
  const Chevron = $derived(isOpen ? ChevronUp : ChevronDown);

  function ondragstart({ dataTransfer }: DragEvent): void {
    dataTransfer?.setDragImage(heading, 16, 16);
    ondrag();
  }
</script>

<div class="heading row" bind:this={heading}>
  <Button look="subtle" icon={GripVertical} label="Move {name}: drag, or press Up or Down" draggable {ondragstart} />
  <button type="button" class="summary stack grow flat" aria-expanded={isOpen} onclick={ontoggle}>
    <span class="row"><strong class="grow truncate">{index + 1}. {name}</strong><Chevron size={16} /></span>
    <span class="muted">{routeInWords(routing.current, index)}</span>
    {#if never}
      <span class="row wrap small"><Status icon={Ban} word="Never reached" tone="warning" />{never}</span>
    {/if}
  </button>
  <Button look="subtle" icon={X} label="Remove {name}" onclick={onremove} />
</div>

<style>
  .heading {
    align-items: start;
    gap: 2px;
  }
  .heading :global([draggable]) {
    cursor: grab;
  }
  .summary {
    --gap: 2px;
    align-items: stretch;
    padding: 6px;
    overflow-wrap: anywhere;
  }
</style>
