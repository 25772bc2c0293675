<script lang="ts">
  import { readResults, writeResults } from '../../../core/forms/files.ts';
  import type { EvictionRule, FailureRule } from '../../../core/forms/failure/rule.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { steady } from '../../ui/field-scope.svelte.ts';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  let { rule, choose }: { rule: EvictionRule; choose: (rule: FailureRule) => void } = $props();

  const draft = useJob();
  const actions = [
    { value: 'restart', label: 'start again' },
    { value: 'resume', label: 'continue from restart files' },
  ] as const;
  const results = $derived(readResults(draft.doc));
  const kind = steady(() => results.kind);

  function list(text: string): void {
    const files = text.split(',').flatMap((name) => name.trim() || []);
    draft.edit(writeResults(draft.doc, { kind: 'listed', files }));
  }
</script>

<div class="row wrap">
  <strong>If its owner takes the machine back</strong>
  <Select
    aria-label="What to do"
    value={rule.action}
    options={actions}
    onvalue={(action) => choose({ ...rule, action })}
  />
</div>
{#if rule.action === 'resume' && kind.value === 'listed'}
  <TextInput mono aria-label="Restart files" spellcheck="false" value={results.files.join(', ')} onvalue={list} />
  <p class="small muted">
    HTCondor keeps the files that the job brings back, so add the restart files to this list. Your program must create
    all of them early, and look for them when it starts.
  </p>
{:else if rule.action === 'resume'}
  <p class="small muted">
    Every file it has written{results.kind === 'top' ? ', outside subfolders,' : ''} goes along to the next machine. Your
    program must look for them when it starts.
  </p>
{/if}
