<script lang="ts">
  import type { CommandLine } from '../../../core/forms/paste/paste.ts';

  let { line }: { line: CommandLine } = $props();

  const parts = $derived(
    Object.entries({
      Program: [line.program],
      Arguments: line.args.map((argument) => argument || '""'),
      Environment: line.environment.map(({ name, value }) => `${name}=${value}`),
      'Reads from': line.input ? [line.input] : [],
      'Prints to': line.output ? [line.output] : [],
      'Errors to': line.error ? [line.error] : [],
    }).filter(([, words]) => words.length > 0),
  );
</script>

<dl class="card">
  {#each parts as [name, words] (name)}
    <dt class="muted">{name}</dt>
    <dd class="row wrap">
      {#each words as word, index (index)}<code>{word}</code>{/each}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 6px 14px;
  }
  dd {
    gap: 4px;
  }
  code {
    padding: 0 6px;
    border-radius: var(--radius);
    background: var(--accent-soft);
    white-space: pre-wrap;
  }
</style>
