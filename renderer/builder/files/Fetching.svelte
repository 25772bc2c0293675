<!-- @component Which results come home by themselves. The rest wait on the access point. -->
<script lang="ts">
  import {
    bytesIn,
    readFetchTexts,
    SIZE_ADVICE,
    writeFetchText,
    type FetchTexts,
  } from '../../../core/study/plan/fetch-rules.ts';
  import { readSize, sizeText } from '../../../core/amounts.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import More from '../fields/More.svelte';

  const draft = useJob();
  const id = $props.id();
  const { patterns, limit } = $derived(readFetchTexts(draft.doc));
  const isLimitWrong = $derived(limit !== '' && bytesIn(limit) === undefined);
  const write = (rule: keyof FetchTexts, text: string): void => draft.edit(writeFetchText(draft.doc, rule, text));
</script>

<More label="Leave some results on the access point" commands={[]} isInUse={Boolean(patterns || limit)}>
  <Field label="Fetch only" id="{id}-patterns" help="Patterns or folders, between commas. !*.tmp means all but those.">
    <TextInput
      id="{id}-patterns"
      mono
      spellcheck={false}
      placeholder="Everything, or such as *.csv, plots"
      value={patterns}
      onvalue={(text) => write('patterns', text)}
    />
  </Field>
  <Field
    label="Leave files larger than"
    id="{id}-limit"
    help="What is left is listed under Jobs, where you can fetch it. Printed output and logs always come back."
  >
    <TextInput
      id="{id}-limit"
      placeholder="No limit, or such as 500 MB"
      value={limit}
      onvalue={(text) => write('limit', text.trim() && sizeText(readSize(text, 'MB')))}
    />
    {#if isLimitWrong}<Notice tone="error">{SIZE_ADVICE}</Notice>{/if}
  </Field>
</More>
