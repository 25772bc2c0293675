<!-- @component Whole numbers from 0 to `max`. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';

  interface Props extends Omit<HTMLInputAttributes, 'value' | 'max'> {
    value: number;
    max: number;
    onvalue: (value: number) => void;
  }

  let { value, max, onvalue, ...rest }: Props = $props();
</script>

<input type="range" min="0" {max} bind:value={() => value, onvalue} style:--filled={value / max} {...rest} />

<style>
  input {
    width: 100%;
    height: 28px;
    margin: 0;
    border-radius: var(--radius);
    background: none;
  }
  input:disabled {
    opacity: 0.55;
  }
  @media not (forced-colors: active) {
    input {
      appearance: none;
    }
    input::-webkit-slider-runnable-track {
      height: 4px;
      border-radius: 2px;
      background: linear-gradient(
        to right,
        var(--accent) calc(10px + (100% - 20px) * var(--filled)),
        var(--line-strong) 0
      );
    }
    input::-webkit-slider-thumb {
      width: 20px;
      height: 20px;
      margin-top: -8px;
      border: 4px solid var(--control);
      border-radius: 50%;
      background: var(--accent);
      box-shadow: 0 0 0 1px var(--control-line);
      appearance: none;
    }
    input:hover::-webkit-slider-thumb {
      border-width: 3px;
    }
  }
</style>
