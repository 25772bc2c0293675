<script lang="ts">
  import { analysis } from '../../../state/analysis.svelte.ts';
  import { attempt } from '../../../state/notices.svelte.ts';
  import Combobox, { type Suggestion } from '../../../ui/Combobox.svelte';
  import { FieldScope } from '../../../ui/field-scope.svelte.ts';

  // A question is no part of the file.
  new FieldScope({ isApart: true });

  let name = $state('');
  let sentence: string | undefined = $state();

  async function suggest(text: string): Promise<Suggestion[]> {
    const found = (await attempt(() => analysis.query('searchMachines', { text }))) ?? [];
    return found.length || !text.trim() ? found.map((machine) => ({ text: machine.name })) : [{ text: text.trim() }];
  }

  $effect(() => {
    void analysis.result;
    if (name) void attempt(async () => (sentence = await analysis.query('explainMachine', { name })));
  });
</script>

<Combobox
  aria-label="Ask about a machine"
  placeholder="Ask about a machine"
  value={name}
  {suggest}
  onpick={({ text }) => (name = text)}
/>
<p aria-live="polite" hidden={!sentence}>{sentence}</p>
