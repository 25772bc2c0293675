<!-- @component Proposes memory and disk from what this file's earlier jobs used. -->
<script lang="ts">
  import type { EarlierUsage } from '../../../core/api/reruns.ts';
  import type { SubmitDocument } from '../../../core/submit/document.ts';
  import { commandValue, setCommand } from '../../../core/submit/edit.ts';
  import type { Edit } from '../../../core/text.ts';
  import { requestsWorthChanging } from '../../../core/study/trial/result.ts';
  import { plural, sizeInWords } from '../../../core/words.ts';
  import { perch } from '../../state/bridge.ts';
  import { history } from '../../state/history.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';

  let { path, doc, onedit }: { path: string | undefined; doc: SubmitDocument; onedit: (edits: Edit[]) => void } =
    $props();

  let known: { file: string; usage: EarlierUsage } | undefined = $state.raw();

  const usage = $derived(known?.file === path ? known?.usage : undefined);
  const proposals = $derived(usage ? requestsWorthChanging(usage, (command) => commandValue(doc, command)) : []);
  const succeeded = $derived(history.rows.reduce((sum, { counts }) => sum + counts.succeeded, 0));

  $effect(() => {
    const file = path;
    void succeeded;
    if (file) void attempt(async () => (known = { file, usage: await perch.earlierUsage(file) }));
  });
</script>

{#each proposals as { command, usedBytes, value } (command)}
  {const resource = $derived(command.replace('request_', ''))}
  <Notice>
    {plural(usage!.jobs, 'earlier run')} used {usage!.jobs > 1 ? 'at most' : ''}
    {sizeInWords(usedBytes)} of {resource}.
    {#snippet actions()}
      <Button small onclick={() => onedit(setCommand(doc, command, value))}>Ask for {value} of {resource}</Button>
    {/snippet}
  </Notice>
{/each}
