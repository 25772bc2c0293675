<!-- @component The live submit file, with what is wrong with it underneath. -->
<script lang="ts">
  import EncodingButton from '../editor/EncodingButton.svelte';
  import TextPane from '../editor/TextPane.svelte';
  import { analysis } from '../state/analysis.svelte.ts';
  import { draft } from '../state/draft.svelte.ts';
  import { jobFile, settleChangeOnDisk, startJob } from '../state/job-file.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import JobValues from './JobValues.svelte';
</script>

<TextPane
  label="The submit file"
  model={draft.model}
  doc={draft.doc}
  diagnostics={draft.isBlank ? [] : analysis.diagnostics}
  isCurrent={analysis.isCurrent}
  lit={draft.lit.flatMap((command) => draft.rangeOf(command) ?? [])}
>
  {#snippet above()}
    <div class="caption row small muted">
      <p class="grow truncate"><b>Submit file</b> You can edit it here too</p>
      <!-- Reading it again would drop what is not saved. -->
      {#if draft.path}
        <EncodingButton
          path={draft.path}
          encoding={draft.origin.encoding}
          disabled={draft.isChanged}
          onfile={startJob}
        />
      {/if}
    </div>
    {#if jobFile.changedOnDisk}
      <div class="changed" role="alert">
        <Notice tone="warning">
          {draft.name} was changed by another program.
          {#snippet actions()}
            <Button small onclick={() => settleChangeOnDisk('reload')}>Reload</Button>
            <Button small onclick={() => settleChangeOnDisk('keep')}>Keep mine</Button>
          {/snippet}
        </Notice>
      </div>
    {/if}
  {/snippet}
  {#snippet below()}
    {#if analysis.result?.jobs && !draft.isBlank}<JobValues jobs={analysis.result.jobs} />{/if}
  {/snippet}
</TextPane>

<style>
  .caption {
    flex: none;
    padding: 6px 12px;
    border-bottom: 1px solid var(--line);
  }
  @media (max-height: 480px) {
    .caption {
      display: none;
    }
  }
  b {
    margin-right: 6px;
    color: var(--text);
    font-weight: 600;
  }
  .changed {
    padding: 8px 8px 0;
  }
</style>
