<!-- @component Conditions or actions, and one more that reaches the text once it is complete. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { tick, type Snippet } from 'svelte';
  import Button from './Button.svelte';
  import Messages from './Messages.svelte';
  import { RowKeys } from './row-keys.ts';

  interface Props {
    noun: string;
    count: number;
    onremove: (place: number) => void;
    /** `adding` is the kind of a part that is not in the text yet. `done` ends that, wherever it went. */
    part: Snippet<[place: number, adding: string | undefined, done: () => void]>;
    buttons: Snippet<[add: (kind: string) => void]>;
  }

  let { noun, count, onremove, part, buttons }: Props = $props();

  /** It lapses once the text has a part at its place, and is back if a refused entry takes that part away again. */
  let added: { kind: string; place: number } | undefined = $state.raw();
  const adding = $derived(added?.place === count ? added.kind : undefined);
  const keys = new RowKeys();
  let list: HTMLElement;
  let footer: HTMLElement;

  function add(kind: string): void {
    added = { kind, place: count };
    void tick().then(() => list.lastElementChild?.querySelector<HTMLElement>('input, textarea')?.focus());
  }

  function done(place: number): void {
    if (place === added?.place) added = undefined;
  }

  function remove(place: number): void {
    footer.querySelector('button')?.focus();
    if (place < count) onremove(place);
    added = undefined;
    keys.remove(place);
  }
</script>

<ul class="plain-list stack" bind:this={list} hidden={!count && !adding}>
  {#each Array(count + (adding ? 1 : 0)).keys() as place (keys.at(place))}
    <li class="row">
      <div class="stack grow">
        <Messages>{@render part(place, place < count ? undefined : adding, () => done(place))}</Messages>
      </div>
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
