<!-- @component A status with its count. Pressed, it shows only what has that status. -->
<script lang="ts">
  import Status, { type StatusLook } from './Status.svelte';

  interface Props {
    /** Its word holds the count. */
    look: StatusLook;
    isPressed: boolean;
    onclick: () => void;
  }

  let { look, isPressed, onclick }: Props = $props();
</script>

<button type="button" class="row" aria-pressed={isPressed} title={isPressed ? 'Show all' : 'Show only these'} {onclick}>
  <Status {...look} />
</button>

<style>
  button {
    height: 28px;
    padding: 0 10px 0 8px;
    border: 1px solid var(--control-line);
    border-radius: 14px;
    background: var(--card);
    font-size: 13px;
  }
  button:hover {
    border-color: var(--line-strong);
  }
  button[aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-soft);
    box-shadow: inset 0 0 0 1px var(--accent);
  }
</style>
