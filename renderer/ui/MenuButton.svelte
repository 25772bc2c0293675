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
    inset: auto;
    min-width: 200px;
    max-width: 380px;
    max-height: 80vh;
    margin: 4px 0;
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
    background: var(--card);
    color: var(--text);
    box-shadow: var(--shadow);
    position-area: bottom span-right;
    position-try-fallbacks:
      flip-inline,
      flip-block,
      flip-block flip-inline;
  }
  button {
    display: grid;
    width: 100%;
    padding: 6px 10px;
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: left;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  button:hover:enabled {
    background: var(--hover);
  }
  button:disabled {
    opacity: 0.5;
  }
</style>
