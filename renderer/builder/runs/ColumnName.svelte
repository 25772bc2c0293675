<!-- @component The box at the head of a column. -->
<script lang="ts">
  import { Typing } from '../../ui/typing.svelte.ts';

  let { label, name, onname }: { label: string; name: string; onname: (typed: string) => void } = $props();

  const id = $props.id();
  let element: HTMLInputElement | undefined = $state();
  const typing = new Typing(() => ({ id, element, value: name, write: onname, waits: true }));

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Escape') typing.escape(event);
    if (event.key === 'Enter' && !event.isComposing) typing.commit();
  }
</script>

<input
  bind:this={element}
  aria-label={label}
  spellcheck="false"
  value={typing.text}
  oninput={() => typing.type(element!.value)}
  onblur={() => typing.leave()}
  {onkeydown}
  {...typing.attributes}
/>
