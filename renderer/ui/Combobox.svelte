<!-- @component A text box with suggestions. Nothing is reported until the user picks one, presses Enter or leaves. -->
<script lang="ts" module>
  export interface Suggestion {
    text: string;
    label?: string;
    detail?: string;
  }
</script>

<script lang="ts" generics="Option extends Suggestion">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import { refuseText } from '../../core/amounts.ts';
  import FieldMessage from './FieldMessage.svelte';
  import { Typing } from './typing.svelte.ts';

  interface Props extends Omit<HTMLInputAttributes, 'value'> {
    value?: string;
    suggest: (typed: string) => Option[] | Promise<Option[]>;
    onpick: (option: Option) => void;
    /** Takes text that is not a suggestion. Without it, Enter picks the best suggestion. Both may throw, as in TextInput. */
    ontext?: (text: string) => void;
    problem?: string;
    element?: HTMLInputElement;
  }

  let { value = '', suggest, onpick, ontext, problem, element = $bindable(), ...rest }: Props = $props();
  const listId = $props.id();

  function write(text: string): void {
    if (text === value) return;
    if (ontext) ontext(text);
    else if (text.trim()) refuseText('Press Enter here to take the best match, or clear the text.');
  }

  const typing = new Typing(() => ({ id: listId, element, value, problem, write, waits: true }));
  const typed = $derived(typing.typed);
  let options: Option[] = $state.raw([]);
  let active = $state(-1);
  let asking: Promise<Option[]> | undefined;
  let moving: Promise<void> | undefined;

  async function open(): Promise<void> {
    const asked = (asking = Promise.resolve(suggest(typed ?? '')));
    const answer = await asked;
    if (asking !== asked) return;
    options = answer;
    active = typed && !ontext ? 0 : -1;
  }

  function close(): void {
    asking = moving = undefined;
    options = [];
    active = -1;
  }

  function finish(option?: Option): void {
    close();
    typing.commit(option && (() => onpick(option)));
  }

  function leave(): void {
    const option = ontext && options[active];
    if (option) finish(option);
    else close();
    typing.leave();
  }

  // A quick typist gets to these two before the suggestions do.
  async function move(step: number): Promise<void> {
    if (!asking) return open();
    await asking;
    if (options.length) active = (Math.max(active, step < 0 ? 0 : -1) + step + options.length) % options.length;
  }

  async function enter(): Promise<void> {
    if (typed && !ontext) await (asking ?? open());
    if (moving) await moving;
    finish(options[active]);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || event.ctrlKey) return;
    if (step) moving = move(step);
    else if (event.key === 'Enter') void enter();
    else if (event.key === 'Escape' && options.length) close();
    else if (event.key === 'Escape') typing.drop();
    else return;
    event.preventDefault();
  }
</script>

<input
  bind:this={element}
  type="text"
  role="combobox"
  class="control"
  autocomplete="off"
  spellcheck="false"
  aria-autocomplete="list"
  aria-expanded={options.length > 0}
  aria-controls={options.length ? listId : undefined}
  aria-activedescendant={options[active] && `${listId}-${active}`}
  style:anchor-name="--{listId}"
  value={typing.text}
  oninput={({ currentTarget }) => {
    typing.type(currentTarget.value);
    active = -1;
    void open();
  }}
  onclick={open}
  onblur={leave}
  {onkeydown}
  {...rest}
  {...typing.attributes}
/>
{#if typing.problem && !typing.messageScope}<FieldMessage field={typing} />{/if}
{#if options.length}
  <ul
    class="popup"
    id={listId}
    role="listbox"
    aria-label="Suggestions"
    tabindex="-1"
    popover="manual"
    style:position-anchor="--{listId}"
    onmousedown={(event) => event.preventDefault()}
    {@attach (list) => list.showPopover()}
  >
    {#each options as option, index (index)}
      <!-- svelte-ignore a11y_click_events_have_key_events (the keys go to the text box) -->
      <li
        id="{listId}-{index}"
        role="option"
        class="row"
        aria-selected={index === active}
        onclick={() => finish(option)}
        {@attach (item) => void (index === active && item.scrollIntoView({ block: 'nearest' }))}
      >
        <span class="grow truncate">{option.label ?? option.text}</span>
        {#if option.detail}<span class="small muted">{option.detail}</span>{/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    position-try-fallbacks: flip-block;
    width: max-content;
    min-width: anchor-size(width);
    max-width: 480px;
    max-height: 250px;
  }
  li {
    gap: 20px;
    padding: 5px 8px;
    border-radius: var(--radius);
    white-space: nowrap;
    cursor: default;
  }
  li:hover {
    background: var(--hover);
  }
  li[aria-selected='true'] {
    outline: 1px solid transparent;
    background: var(--accent-soft);
    box-shadow: inset 3px 0 var(--accent);
  }
</style>
