<!-- @component A command as it is written, for when no form can show it. -->
<script lang="ts">
  import { setQueue } from '../../../core/submit/edit.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  let { command, ...events }: { command: string; onfocus?: () => void; onblur?: () => void } = $props();

  const isQueue = $derived(command === 'queue');
  const range = $derived(draft.rangeOf(command));
  const statement = $derived(range ? draft.text.slice(range.from, range.to) : '');
  const value = $derived(isQueue ? statement.slice(command.length).trim() : (draft.value(command) ?? ''));

  function write(text: string): void {
    if (isQueue) draft.edit(setQueue(draft.doc, text));
    else draft.set({ [command]: text });
  }
</script>

{#if isQueue && statement.includes('\n')}
  <pre class="card">{statement.split('\n', 7).join('\n')}</pre>
  <div><Button onclick={() => draft.reveal(command)}>Edit in the file</Button></div>
{:else}
  <div class="row">
    <code class="muted">{command}{isQueue ? '' : ' ='}</code>
    <div class="grow"><TextInput mono aria-label="{command}, as written" {value} onvalue={write} {...events} /></div>
  </div>
{/if}

<style>
  pre {
    margin: 0;
    overflow: hidden;
    text-overflow: ellipsis;
  }
</style>
