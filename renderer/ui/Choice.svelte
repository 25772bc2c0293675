<!-- @component One of a few: radio buttons in a list, each with an optional hint, or side by side as segments. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    value: Value | undefined;
    options: readonly { value: Value; label: string; hint?: string }[];
    onvalue: (value: Value) => void;
    segmented?: boolean;
  }

  let { label, value, options, onvalue, segmented = false }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label} class={segmented ? 'segments' : 'list'}>
  {#each options as option (option.value)}
    <label class={{ chosen: option.value === value }}>
      <input type="radio" {name} checked={option.value === value} onchange={() => onvalue(option.value)} />
      <span>
        {option.label}
        {#if option.hint}<span class="hint small muted">{option.hint}</span>{/if}
      </span>
    </label>
  {/each}
</div>

<style>
  .list label {
    display: flex;
    gap: 8px;
    padding: 4px 0;
  }
  .list input {
    flex: none;
    width: 16px;
    height: 16px;
    margin: 2px 0;
  }
  .hint {
    display: block;
  }
  .segments {
    display: flex;
    flex-wrap: wrap;
    width: fit-content;
    padding: 2px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--hover);
  }
  .segments label {
    position: relative;
    padding: 3px 12px;
    border-radius: var(--radius);
  }
  .segments input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    border-radius: inherit;
    appearance: none;
  }
  .segments .chosen {
    background: var(--accent);
    color: var(--on-accent);
  }
  @media (forced-colors: active) {
    .segments .chosen {
      background: Highlight;
      color: HighlightText;
      forced-color-adjust: none;
    }
    .segments :focus-visible {
      outline-color: CanvasText;
    }
  }
</style>
