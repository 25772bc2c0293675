<!-- @component Picks the number by which a job says how far it has got. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { ResultSource } from '../../../core/api/values.ts';
  import { fractionOf, printedEnd, setProgressRule, type ProgressRule } from '../../../core/study/progress/rule.ts';
  import { readNumber } from '../../../core/study/values/numbers.ts';
  import { Scanner } from '../../../core/study/values/scanner.ts';
  import type { Search } from '../../../core/study/values/value.ts';
  import type { Way } from '../../../core/study/values/write-search.ts';
  import { sameName, type Range } from '../../../core/text.ts';
  import { editStudy } from '../../documents/edit-study.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import NumberPicker from '../values/NumberPicker.svelte';

  interface Props {
    /** The submit file. */
    file: string;
    hasRule: boolean;
    source: Required<ResultSource>;
    onclose: () => void;
  }

  let { file, hasRule, source, onclose }: Props = $props();

  const id = $props.id();
  const text = untrack(() => source.liveText)!;
  const reveal = { at: text.trimEnd().lastIndexOf('\n') + 1 };
  const study = latestAnswer(() => perch.runsToPickFrom(untrack(() => ({ file, run: source.run }))));
  let picked: { from: number; file: string; search: Search | undefined } | undefined = $state.raw();
  let typed = $state('');

  /** The number changes from line to line, so the way that names no other number of its line is the one. */
  async function pick({ from, to }: Range): Promise<void> {
    const { ways, file } = await perch.proposeValue({
      source,
      target: { page: 0, at: from, text: text.slice(from, to) },
    });
    const digits = ({ search }: Way): number => search.pattern.replace(/\D/g, '').length;
    const [way] = ways.sort((a, b) => b.matches - a.matches || digits(a) - digits(b));
    picked = { from, file, search: way?.search };
  }

  const latest = $derived.by(() => {
    if (!picked?.search) return undefined;
    const scanner = new Scanner(picked.search);
    scanner.feed(text);
    const { token, line, column } = scanner.hits.last!;
    return token.kind === 'number' ? { value: token.value, end: printedEnd(line.slice(column)) } : undefined;
  });
  const macro = $derived(
    study.value?.columns.find((name) => sameName(name, typed.trim().replace(/^\$\((.*)\)$/, '$1'))),
  );
  const end = $derived(typed.trim() ? readNumber(typed) : (latest?.end ?? null));
  const fraction = $derived(latest && fractionOf(latest.value, end));

  async function save(rule: ProgressRule | undefined): Promise<void> {
    if (await attempt(() => editStudy(file, (doc) => setProgressRule(doc, rule)))) onclose();
  }

  const written = $derived(macro ? `$(${macro})` : typed.trim() ? String(end) : undefined);
</script>

<Dialog
  title="Pick the progress number"
  wide
  action="Use it"
  disabled={!latest || (fraction === undefined && !macro)}
  oncancel={onclose}
  onsubmit={() => save({ ...picked!.search!, file: picked!.file, end: written })}
>
  <div class="lines stack">
    <NumberPicker
      label="Lines of the file"
      {text}
      picked={picked?.from}
      {reveal}
      onpick={(range) => attempt(() => pick(range))}
    />
  </div>
  <div class="pair top">
    <div role="status">
      {#if !picked}
        <Notice>Click a number that grows as the job runs: a percentage, an iteration or a time.</Notice>
      {:else if !latest}
        <Notice tone="warning">Perch can’t follow that number. Click another.</Notice>
      {:else if macro}
        <Notice tone="good">This job is at {latest.value}, and ends at its own {macro}.</Notice>
      {:else if fraction !== undefined}
        <Notice tone="good">This job is at {latest.value} of {end}: {Math.floor(fraction * 100 + 1e-9)} % done.</Notice>
      {:else if end}
        <Notice tone="warning">This job is at {latest.value}, which is not between 0 and {end}.</Notice>
      {:else if typed.trim()}
        <Notice>{typed.trim()} is not a number above zero, nor one of the study’s columns.</Notice>
      {:else}
        <Notice>This job is at {latest.value}. Type the number at which it ends.</Notice>
      {/if}
    </div>
    <Field label="It ends at" {id} help="A number, or the name of a column if the cases differ.">
      <TextInput
        {id}
        spellcheck="false"
        placeholder={latest?.end ? `${latest.end}, as the job prints it` : ''}
        value={typed}
        onvalue={(text) => (typed = text)}
      />
    </Field>
  </div>
  {#snippet aside()}
    {#if hasRule}<Button onclick={() => save(undefined)}>Use no progress number</Button>{/if}
  {/snippet}
</Dialog>

<style>
  .lines {
    flex: none;
    height: clamp(120px, 100vh - 340px, 420px);
  }
</style>
