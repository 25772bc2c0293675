<script lang="ts">
  import type { SlotAttribute } from '../../core/pool/match/machine-list.ts';
  import TextInput from '../ui/TextInput.svelte';

  let { attributes }: { attributes: SlotAttribute[] } = $props();

  let search = $state('');
  const found = $derived.by(() => {
    const wanted = search.trim().toLowerCase();
    const isNamed = ({ name }: SlotAttribute): number => Number(name.toLowerCase().includes(wanted));
    return attributes
      .filter((attribute) => isNamed(attribute) || attribute.text.toLowerCase().includes(wanted))
      .sort((a, b) => isNamed(b) - isNamed(a));
  });
</script>

<TextInput
  type="search"
  aria-label="Search attributes"
  placeholder="Search {attributes.length} attributes"
  value={search}
  onvalue={(typed) => (search = typed)}
/>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
<div class="attributes small" role="group" aria-label="Attributes" tabindex="0">
  <dl>
    {#each found as { name, text } (name)}
      <div class="row wrap">
        <dt class="muted">{name}</dt>
        <dd class="mono">{text}</dd>
      </div>
    {/each}
  </dl>
  {#if !found.length}<p class="muted">No name or value holds “{search.trim()}”. Try a shorter word.</p>{/if}
</div>

<style>
  .attributes {
    flex: 1 0 120px;
    margin: 0 -16px;
    padding: 0 16px 8px;
    overflow: auto;
    outline-offset: -2px;
    overflow-wrap: anywhere;
  }
  .row {
    justify-content: space-between;
    gap: 2px 12px;
    padding: 5px 0;
    border-bottom: 1px solid var(--line);
  }
  dd {
    font-size: 11.5px;
  }
</style>
