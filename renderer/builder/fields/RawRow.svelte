<!-- @component A command as it is written, for when no form can show it. -->
<script lang="ts">
  import { writeRaw } from '../../../core/forms/raw-command.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Messages from '../../ui/Messages.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  let { command }: { command: string } = $props();

  const draft = useJob();
  const isQueue = $derived(command === 'queue');
  const range = $derived(draft.rangeOf(command));
  const statement = $derived(range ? draft.text.slice(range.from, range.to) : '');
  const value = $derived(isQueue ? statement.slice(command.length).trim() : (draft.value(command) ?? ''));
</script>

{#if isQueue && statement.includes('\n')}
  <pre class="card">{statement.split('\n', 7).join('\n')}</pre>
  <div><Button onclick={() => draft.reveal(command)}>Edit in the file</Button></div>
{:else}
  <Messages>
    <div class="row">
      <code class="muted">{command}{isQueue ? '' : ' ='}</code>
      <div class="grow">
        <TextInput
          mono
          aria-label="{command}, as written"
          {value}
          onvalue={(text) => draft.edit(writeRaw(draft.doc, command, text))}
        />
      </div>
    </div>
  </Messages>
{/if}

<style>
  pre {
    overflow: hidden;
    text-overflow: ellipsis;
  }
</style>
