<!-- @component A button that drops a list of actions. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Button from './Button.svelte';

  interface Props extends ComponentProps<typeof Button> {
    items: readonly { label: string; hint?: string; disabled?: boolean; run: () => unknown }[];
  }

  let { items, ...button }: Props = $props();
  const id = $props.id();
  let menu: HTMLElement;

  function moveFocus(step: number): void {
    const choices = [...menu.querySelectorAll<HTMLElement>('button:enabled')];
    const present = choices.findIndex((choice) => choice === document.activeElement);
    choices.at((present + step) % choices.length)?.focus();
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === 'Tab') menu.hidePopover();
    if (!step) return;
    event.preventDefault();
    moveFocus(step);
  }
</script>

<Button popovertarget={id} aria-haspopup="menu" {...button} />
<div
  class="popup"
  bind:this={menu}
  {id}
  popover
  role="menu"
  tabindex="-1"
  aria-label={button.label ?? 'Actions'}
  {onkeydown}
  ontoggle={({ newState }) => newState === 'open' && moveFocus(1)}
>
  {#each items as { label, hint, disabled, run }, index (index)}
    <button
      class="flat"
      type="button"
      role="menuitem"
      {disabled}
      onclick={() => {
        menu.hidePopover();
        run();
      }}
    >
      {label}
      {#if hint}<span class="small muted">{hint}</span>{/if}
    </button>
  {/each}
</div>

<style>
  [popover] {
    min-width: 200px;
    max-width: 380px;
    max-height: 80vh;
    position-try-fallbacks:
      flip-inline,
      flip-block,
      flip-block flip-inline;
  }
  button {
    display: grid;
    width: 100%;
    padding: 6px 10px;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  button:disabled {
    opacity: 0.5;
  }
</style>
