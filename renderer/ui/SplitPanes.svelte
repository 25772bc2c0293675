<!-- @component Forms beside their text. A narrow window shows one side at a time. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    side: 'forms' | 'text';
    /** The forms' part of the width, in percent. */
    share: number;
    forms: Snippet;
    text: Snippet;
  }

  let { side, share = $bindable(), forms, text }: Props = $props();

  function resize(percent: number): void {
    share = Math.round(Math.min(80, Math.max(35, percent)) * 10) / 10;
  }

  function drag({ currentTarget, pointerId, clientX }: PointerEvent & { currentTarget: HTMLElement }): void {
    const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
    if (currentTarget.hasPointerCapture(pointerId)) resize((100 * (clientX - left)) / width);
  }
</script>

<div class="split {side}" style:--share="{share}%">
  <div class="fill forms">{@render forms()}</div>
  <div
    class="divider"
    role="slider"
    tabindex="0"
    aria-label="Width of the forms"
    aria-valuenow={share}
    aria-valuemin={35}
    aria-valuemax={80}
    onpointerdown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
    onpointermove={drag}
    onkeydown={({ key }) => resize(share + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0))}
  ></div>
  <div class="fill text">{@render text()}</div>
</div>

<style>
  .split {
    position: relative;
    display: grid;
    grid-template: minmax(0, 1fr) / var(--share) 1px minmax(0, 1fr);
    min-height: 0;
  }
  .divider {
    position: relative;
    z-index: 1;
    border-left: 1px solid var(--line);
    cursor: col-resize;
  }
  .divider::before {
    position: absolute;
    inset: 0 -5px 0 -2px;
    content: '';
  }
  .divider:hover {
    border-color: var(--accent);
  }
  @media (max-width: 800px) {
    .split {
      grid-template-columns: minmax(0, 1fr);
    }
    .divider,
    .forms > .text,
    .text > .forms {
      display: none;
    }
  }
</style>
