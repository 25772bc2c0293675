<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { setRow } from '../../../core/forms/machines/requirements-edit.ts';
  import type { Row } from '../../../core/forms/machines/requirements.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Field from '../../ui/Field.svelte';
  import PartList from '../../ui/PartList.svelte';
  import ConditionFields from './ConditionFields.svelte';
  import ExpressionInput from '../fields/ExpressionInput.svelte';

  let { rows }: { rows: Row[] } = $props();

  const draft = useJob();

  const write = (index: number, text: string): void => draft.edit(setRow(draft.doc, index, text));
</script>

<Field label="Further conditions" help="A machine must meet all of them. HTCondor calls these requirements.">
  <PartList noun="condition" count={rows.length} onremove={(index) => write(index, '')} --gap="6px">
    {#snippet part(index, adding, done)}
      {const row = $derived(rows[index])}
      {#if row?.condition || adding === 'condition'}
        <ConditionFields {index} condition={row?.condition} oncommit={done} />
      {:else}
        <ExpressionInput
          label="Expression of condition {index + 1}"
          placeholder="Such as HasMatlab || HasOctave"
          value={row?.text ?? ''}
          onvalue={(text) => (write(index, text), done())}
        />
      {/if}
    {/snippet}
    {#snippet buttons(add)}
      <Button icon={Plus} onclick={() => add('condition')}>Add a condition</Button>
      <Button look="link" onclick={() => add('expression')}>Write an expression</Button>
    {/snippet}
  </PartList>
</Field>
