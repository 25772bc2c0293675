<!-- @component A rule's conditions or actions, and one more that reaches the text once it is complete. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { tick, type Snippet } from 'svelte';
  import Button from '../../ui/Button.svelte';

  interface Props {
    noun: string;
    count: number;
    onremove: (place: number) => void;
    /** `adding` is the kind of a part that is not in the text yet. */
    part: Snippet<[place: number, adding: string | undefined]>;
    buttons: Snippet<[add: (kind: string) => void]>;
  }

  let { noun, count, onremove, part, buttons }: Props = $props();

  const written = $derived(count);
  /** Starts afresh whenever the text gains or loses a part. */
  let adding: string | undefined = $derived(void written);
  /** Parts are known by their place, so what was half typed in them must go when they move up. */
  let removals = $state(0);
  let list: HTMLElement;
  let footer: HTMLElement;

  async function add(kind: string): Promise<void> {
    adding = kind;
    await tick();
    list.lastElementChild?.querySelector('input')?.focus();
  }

  function remove(place: number): void {
    footer.querySelector('button')?.focus();
    if (place < count) onremove(place);
    adding = undefined;
    removals++;
  }
</script>

<ul class="plain-list stack" bind:this={list} hidden={!count && !adding}>
  {#each Array(count + (adding ? 1 : 0)).keys() as place (`${removals} ${place}`)}
    <li class="row">
      <div class="stack grow">{@render part(place, place < count ? undefined : adding)}</div>
      <Button look="subtle" icon={X} label="Remove {noun} {place + 1}" onclick={() => remove(place)} />
    </li>
  {/each}
</ul>
<div class="row wrap" bind:this={footer}>{@render buttons(add)}</div>

<style>
  li {
    align-items: start;
    gap: 2px;
  }
</style>
