<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { tick } from 'svelte';
  import { setRow } from '../../../core/forms/machines/requirements-edit.ts';
  import type { Row } from '../../../core/forms/machines/requirements.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Field from '../../ui/Field.svelte';
  import { RowKeys } from '../../ui/row-keys.ts';
  import ConditionFields from './ConditionFields.svelte';
  import ExpressionInput from '../fields/ExpressionInput.svelte';

  let { rows }: { rows: Row[] } = $props();

  const draft = useJob();

  /** The kind of the last row, while it is not in the file yet. */
  let adding: 'condition' | 'expression' | undefined = $state();
  let addedAt = 0;
  const keys = new RowKeys();
  let list: HTMLElement | undefined = $state();
  let buttons: HTMLElement | undefined = $state();

  const shown = $derived(adding ? [...rows, undefined] : rows);

  async function add(kind: typeof adding): Promise<void> {
    adding = kind;
    addedAt = rows.length;
    await tick();
    list?.lastElementChild?.querySelector<HTMLElement>('input, textarea')?.focus();
  }

  function written(index: number): void {
    if (index === addedAt) adding = undefined;
  }

  function write(index: number, text: string): void {
    draft.edit(setRow(draft.doc, index, text));
    written(index);
  }

  function remove(index: number): void {
    buttons?.querySelector('button')?.focus();
    if (index < rows.length) draft.edit(setRow(draft.doc, index, ''));
    else adding = undefined;
    addedAt = rows.length;
    keys.remove(index);
  }
</script>

<Field label="Further conditions" help="A machine must meet all of them. HTCondor calls these requirements.">
  <ul class="plain-list stack" bind:this={list} hidden={!shown.length}>
    {#each shown as row, index (keys.at(index))}
      <li class="row">
        {#if row ? row.condition : adding === 'condition'}
          <ConditionFields {index} condition={row?.condition} oncommit={() => written(index)} />
        {:else}
          <ExpressionInput
            label="Expression of condition {index + 1}"
            placeholder="Such as HasMatlab || HasOctave"
            value={row?.text ?? ''}
            onvalue={(text) => write(index, text)}
          />
        {/if}
        <Button look="subtle" icon={X} label="Remove condition {index + 1}" onclick={() => remove(index)} />
      </li>
    {/each}
  </ul>
  <div class="row wrap" bind:this={buttons}>
    <Button icon={Plus} onclick={() => add('condition')}>Add a condition</Button>
    <Button look="link" onclick={() => add('expression')}>Write an expression</Button>
  </div>
</Field>

<style>
  ul {
    --gap: 6px;
  }
  li {
    align-items: start;
    gap: 2px;
  }
</style>
