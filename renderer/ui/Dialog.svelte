<!-- @component
A modal dialog, open for as long as it is mounted. Enter submits its form, unless a field is marked, and Escape cancels.
-->
<script lang="ts" module>
  import { tick, untrack } from 'svelte';

  const closings = new EventTarget();
  let turn: Promise<unknown> = Promise.resolve();

  export const isDialogOpen = (): boolean => document.querySelector('dialog[open]') !== null;

  /** Begins the work once no dialog is open, not even one that earlier work has only just asked for. */
  export async function inTurnWithDialogs<Value>(work: () => Promise<Value>): Promise<Value> {
    const begun = turn.then(tick).then(async () => {
      while (isDialogOpen())
        await new Promise((resolve) => closings.addEventListener('close', resolve, { once: true }));
      return { done: work() };
    });
    turn = begun;
    return (await begun).done;
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';
  import { FieldScope, scopesAround, showFirstMarked } from './field-scope.svelte.ts';

  interface Props {
    title: string;
    oncancel: () => void;
    onsubmit?: () => void;
    wide?: boolean | 'window';
    children: Snippet;
    /** The button that submits it, which Cancel follows. */
    action?: string;
    disabled?: boolean;
    /** At the left of the buttons. */
    aside?: Snippet;
    /** Further buttons. */
    actions?: Snippet;
  }

  let { title, oncancel, onsubmit, wide = false, children, action, disabled, aside, actions }: Props = $props();
  const titleId = $props.id();
  const pages = scopesAround().flatMap(({ options }) => options.page ?? []);
  const scope = new FieldScope({ isApart: true });

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    // Work that ends late may open it on a page that is hidden by then.
    if (dialog.closest('[hidden]')) untrack(() => pages.forEach((page) => page.show()));
    dialog.showModal();
    return () => {
      dialog.close();
      if (opener instanceof HTMLElement) opener.focus();
      closings.dispatchEvent(new Event('close'));
    };
  }

  /** It opens centred. Once it is typed in, it grows downwards while there is room, so that the field stays put. */
  function holdStill(dialog: HTMLDialogElement): () => void {
    let top = 0;
    const observer = new ResizeObserver(() => {
      dialog.style.marginTop = `max(0px, min(${top}px, 100vh - ${dialog.offsetHeight + 20}px))`;
    });
    function pin(): void {
      top = dialog.offsetTop;
      observer.observe(dialog);
    }
    dialog.addEventListener('beforeinput', pin, { once: true });
    return () => observer.disconnect();
  }
</script>

<dialog
  {@attach open}
  {@attach holdStill}
  class={{ wide, window: wide === 'window' }}
  aria-labelledby={titleId}
  {oncancel}
>
  <form
    onsubmit={(event) => {
      event.preventDefault();
      if (!showFirstMarked(scope.fields)) onsubmit?.();
    }}
  >
    <div class="body stack">
      <h1 id={titleId}>{title}</h1>
      {@render children()}
    </div>
    <div class="actions row wrap">
      {#if aside}{@render aside()}<span class="grow"></span>{/if}
      {#if action}<Button look="primary" type="submit" {disabled}>{action}</Button>{/if}
      {@render actions?.()}
      {#if action}<Button onclick={oncancel}>Cancel</Button>{/if}
    </div>
  </form>
</dialog>

<style>
  dialog {
    width: 500px;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
    background: var(--card);
    color: inherit;
    box-shadow: var(--shadow);
  }
  .wide {
    width: 860px;
  }
  .window {
    width: 1700px;
  }
  dialog::backdrop {
    background: #0006;
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: calc(100vh - 42px);
  }
  .body {
    gap: 14px;
    padding: 20px 24px;
    overflow: auto;
    overflow-wrap: anywhere;
  }
  .actions {
    justify-content: flex-end;
    padding: 14px 24px;
    border-top: 1px solid var(--line);
    background: var(--backdrop);
  }
</style>
