<!-- @component Picks the number by which a job says how far it has got. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { fractionOf, printedEnd, setProgressRule, type ProgressRule } from '../../../core/study/progress/rule.ts';
  import { readNumber } from '../../../core/study/values/numbers.ts';
  import { Scanner } from '../../../core/study/values/scanner.ts';
  import type { Search } from '../../../core/study/values/value.ts';
  import { waysToFind, type Way } from '../../../core/study/values/write-search.ts';
  import type { Range } from '../../../core/text.ts';
  import { editStudy } from '../../documents/edit-study.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import NumberPicker from '../values/NumberPicker.svelte';

  interface Props {
    /** The submit file, and the rule that it has. */
    file: string;
    rule: ProgressRule | undefined;
    /** The end of one of a job's files. */
    source: { text: string; name: string };
    onclose: () => void;
  }

  let { file, rule, source, onclose }: Props = $props();

  const id = $props.id();
  const { text, name } = untrack(() => source);
  const reveal = { at: text.trimEnd().lastIndexOf('\n') + 1 };
  let picked: { from: number; search: Search | undefined } | undefined = $state.raw();
  let typed = $state('');

  /** The number changes from line to line, so the way that names no other number of its line is the one. */
  function pick(range: Range): void {
    const digits = ({ search }: Way): number => search.pattern.replace(/\D/g, '').length;
    const [way] = waysToFind(text, range).ways.sort((a, b) => b.matches - a.matches || digits(a) - digits(b));
    picked = { from: range.from, search: way?.search };
  }

  const latest = $derived.by(() => {
    if (!picked?.search) return undefined;
    const scanner = new Scanner(picked.search);
    scanner.feed(text);
    const { token, line, column } = scanner.hits.last!;
    return token.kind === 'number' ? { value: token.value, end: printedEnd(line.slice(column)) } : undefined;
  });
  const macro = $derived(/^(?:\$\()?([a-z_]\w*)\)?$/i.exec(typed.trim())?.[1]);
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
  onsubmit={() => save({ ...picked!.search!, file: name, end: written })}
>
  <div class="lines stack">
    <NumberPicker label="Lines of the file" {text} picked={picked?.from} {reveal} onpick={pick} />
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
    {#if rule}<Button onclick={() => save(undefined)}>Use no progress number</Button>{/if}
  {/snippet}
</Dialog>

<style>
  .lines {
    flex: none;
    height: clamp(120px, 100vh - 340px, 420px);
  }
</style>
