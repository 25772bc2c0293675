<script lang="ts">
  import { draft } from '../../state/draft.svelte.ts';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../CommandField.svelte';
  import More from '../fields/More.svelte';

  const id = $props.id();
  const commands = ['max_materialize'];
  const limit = $derived(draft.value('max_materialize') ?? '');
</script>

<More label="Limit how many run at once" {commands} isInUse={Boolean(limit)}>
  <CommandField
    label="At most this many at once"
    {id}
    {commands}
    help="For licences or a busy file server. It counts this submission’s jobs, held ones too (max_materialize)."
  >
    <TextInput
      {id}
      inputmode="numeric"
      style="width: 110px"
      placeholder="No limit"
      value={limit}
      onvalue={(text) => draft.set({ max_materialize: text.trim() || undefined })}
    />
  </CommandField>
</More>
