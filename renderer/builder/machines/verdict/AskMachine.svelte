<script lang="ts">
  import { useJob } from '../../../documents/job.svelte.ts';
  import { analyst } from '../../../state/analyst.svelte.ts';
  import { latestAnswer } from '../../../state/latest.svelte.ts';
  import { attempt } from '../../../state/notices.svelte.ts';
  import Combobox, { type Suggestion } from '../../../ui/Combobox.svelte';
  import { FieldScope } from '../../../ui/field-scope.svelte.ts';

  const draft = useJob();

  // A question is no part of the file.
  new FieldScope({ isApart: true });

  let name = $state('');
  const sentence = latestAnswer(() => name && draft.analysis.query('explainMachine', { name }));

  async function suggest(text: string): Promise<Suggestion[]> {
    const found = (await attempt(() => analyst.query('searchMachines', { text }))) ?? [];
    return found.length || !text.trim() ? found.map((machine) => ({ text: machine.name })) : [{ text: text.trim() }];
  }
</script>

<Combobox
  aria-label="Ask about a machine"
  placeholder="Ask about a machine"
  value={name}
  {suggest}
  onpick={({ text }) => (name = text)}
/>
<p aria-live="polite" hidden={!sentence.value}>{sentence.value}</p>
