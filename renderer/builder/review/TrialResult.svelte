<script lang="ts">
  import { endingInWords, isFixedSize, proposeRequests, type TrialResult } from '../../../core/study/trial/result.ts';
  import { readInputs, withInputs, writeInputs } from '../../../core/forms/files.ts';
  import { sizeInWords } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import FileTree from './FileTree.svelte';
  import Output from './Output.svelte';

  let { title, result, output }: { title: string; result: TrialResult; output: string } = $props();
  const draft = useJob();
  const tones = { succeeded: 'good', failed: 'error', held: 'error', stopped: 'info', 'out-of-time': 'info' } as const;
  const inputs = $derived(readInputs(draft.doc));
  // A run that ended early says too little of what a whole one needs.
  const proposals = $derived(result.ending === 'succeeded' ? proposeRequests([result]) : []);

  function send(entry: string): void {
    // Refuses a name that can't be listed. The entry itself is spelled already, macros included.
    withInputs([], [entry]);
    draft.edit(writeInputs(draft.doc, [...inputs, entry]));
  }
</script>

<Notice tone={tones[result.ending]}>{title} {endingInWords(result).replace(/\.$/, '')}.</Notice>
{#each result.missing as { name, entry } (name)}
  {#if inputs.includes(entry)}
    <Notice tone="good"><strong>{name}</strong> will be sent. Try again to be sure.</Notice>
  {:else}
    <Notice tone="warning">
      The job seems to need <strong>{name}</strong>, which is on this computer but was not sent.
      {#snippet actions()}<Button small onclick={() => attempt(() => send(entry))}>Send it</Button>{/snippet}
    </Notice>
  {/if}
{/each}
{#each proposals as { command, usedBytes, value } (command)}
  {const resource = $derived(command.replace('request_', ''))}
  <div class="row">
    <span class="grow">It used {sizeInWords(usedBytes)} of {resource}.</span>
    {#if draft.value(command) === value}
      <span class="muted">Asking for {value}</span>
    {:else if !isFixedSize(draft.value(command) ?? '')}
      <span class="muted">{value} would do. Your {command} is a formula, so change it yourself.</span>
    {:else}
      <Button small title="{command} = {value}" onclick={() => draft.set({ [command]: value })}>
        Ask for {value} of {resource}
      </Button>
    {/if}
  </div>
{/each}
{#if result.stderr?.trim()}
  <Field label="The end of its error output"><Output label="Error output" text={result.stderr} /></Field>
{:else if result.stderr === null && result.ending === 'failed'}
  <span class="muted">This job keeps no error output. Name a file for it in Files to see why it failed.</span>
{/if}
{#if output.trim() && output !== result.stderr}
  <Field label="All that it printed"><Output label="Output" text={output} /></Field>
{/if}
{#if result.made.length}
  <Field label="Files it made"><FileTree label="Files it made" entries={result.made} flat /></Field>
{:else}
  <span class="muted">It made no files.</span>
{/if}
