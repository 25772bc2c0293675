<!-- @component Shows the table as a source would leave it, with what must be asked or said first. -->
<script lang="ts" module>
  import type { RowNotes } from '../../../core/forms/sweep/refill.ts';
  import type { Table } from '../../../core/forms/sweep/table.ts';

  export interface Filling {
    present: Table;
    /** The columns that a deck takes. */
    used?: string[];
    ontable: (table: Table, notes: RowNotes) => void;
    onclose: () => void;
  }
</script>

<script lang="ts" generics="Made extends Table">
  import type { Snippet } from 'svelte';
  import { toFailure } from '../../../core/errors.ts';
  import { addedColumn } from '../../../core/forms/runs/case-folders.ts';
  import { withNamesBack } from '../../../core/forms/sweep/case-names.ts';
  import { Interview } from '../../../core/forms/sweep/interview.ts';
  import { definedNames } from '../../../core/forms/sweep/names.ts';
  import { placeRows, type Target, type Way } from '../../../core/forms/sweep/place-rows.ts';
  import { refilled, ROWS_SAMPLE, ROWS_SOURCE } from '../../../core/forms/sweep/refill.ts';
  import { isFilled, withoutColumn } from '../../../core/forms/sweep/table.ts';
  import { plural } from '../../../core/words.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Choice from '../../ui/Choice.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import Grid from './Grid.svelte';

  interface Props extends Filling {
    title: string;
    /** What the file is to remember of the source. */
    notes?: RowNotes;
    /** Where the rows go, if that is settled. */
    target?: Target;
    /** What it throws is shown. */
    make: (target: Target, interview: Interview) => Made | undefined;
    /** The answers are forgotten when it changes. */
    subject?: unknown;
    children: Snippet<[made: Made | undefined]>;
  }

  let {
    title,
    present,
    used = [],
    notes,
    target: settled,
    make,
    subject,
    ontable,
    onclose,
    children,
  }: Props = $props();
  const draft = useJob();
  let way: Way = $state('replace');
  let answered: { subject: unknown; answers: Record<string, string> } | undefined = $state.raw();

  const answers = $derived(answered && answered.subject === subject ? answered.answers : {});
  const added = $derived(settled ? undefined : addedColumn(draft.doc, present));
  const target: Target = $derived(
    settled ?? { way, table: added ? withoutColumn(present, 0) : present, taken: definedNames(draft.doc) },
  );
  const { interview, made, table, problem } = $derived.by(() => {
    const interview = new Interview(answers);
    try {
      const made = make(target, interview);
      return { interview, made, table: made && placed(made, interview) };
    } catch (error) {
      return { interview, problem: toFailure(error).message };
    }
  });
  const joins = $derived(target.way === 'paste' || (target.way === 'append' && present.rows.length > 0));
  const verb = $derived(!joins ? 'Use' : target.way === 'paste' ? 'Paste' : 'Add');
  const counted = $derived((joins ? made : table)?.rows.filter(isFilled));
  const firstNew = $derived(target.at?.row ?? (joins ? present.rows.length : 0));
  const open = $derived(interview.questions.filter(({ answer }) => !answer).length);
  const notices = $derived(interview.questions.length + interview.notes.length);

  function placed(made: Table, interview: Interview): Table {
    const whole = placeRows(made, target, interview);
    if (target.way === 'replace') return refilled(present, whole, added, used, interview);
    const names = present.rows.map(([name]) => name);
    return added && target.way === 'append' ? withNamesBack(whole, added, names) : whole;
  }

  function answerWith(id: string, answer: string): void {
    answered = { subject, answers: { ...answers, [id]: answer } };
  }

  function use(): void {
    if (!table || interview.isOpen) return;
    // Filling again from a source that gave only some of the rows would drop the others.
    const isWhole = target.way === 'replace';
    ontable(table, isWhole ? { [ROWS_SOURCE]: '', [ROWS_SAMPLE]: '', ...notes } : { ...notes, [ROWS_SOURCE]: '' });
    onclose();
  }
</script>

<Dialog
  {title}
  action="{verb} {counted ? plural(counted.length, 'row') : 'rows'}"
  disabled={!table || open > 0}
  wide
  oncancel={onclose}
  onsubmit={use}
>
  {@render children(made)}
  {#if !settled && present.rows.length > 0}
    <Choice
      segmented
      label="The rows already in the table"
      value={way}
      options={[
        { value: 'replace', label: 'Replace the table' },
        { value: 'append', label: 'Add below its rows' },
        { value: 'combine', label: `Combine with each of its ${plural(present.rows.length, 'row')}` },
      ]}
      onvalue={(chosen) => (way = chosen)}
    />
  {/if}
  {#if notices > 0}
    <div class="stack snug">
      {#each interview.questions as { id, text, options, answer } (id)}
        <Notice tone={answer ? 'info' : 'warning'}>
          {text}
          {#snippet actions()}
            {const choices = $derived(Object.entries(options).map(([value, label]) => ({ value, label })))}
            {#if choices.length > 4}
              <Select
                aria-label={text}
                value={answer ?? ''}
                options={answer ? choices : [{ value: '', label: 'Choose…' }, ...choices]}
                onvalue={(chosen) => answerWith(id, chosen)}
              />
            {:else}
              <Choice
                segmented
                label={text}
                value={answer}
                options={choices}
                onvalue={(chosen) => answerWith(id, chosen)}
              />
            {/if}
          {/snippet}
        </Notice>
      {/each}
      {#each interview.notes as note (note)}<Notice>{note}</Notice>{/each}
    </div>
  {/if}
  {#if problem}<Notice tone="error">{problem}</Notice>{/if}
  {#if table}
    {#key firstNew}
      <Grid label="What the jobs will get" {table} lines={notices > 3 ? 4 : 7} {firstNew} />
    {/key}
  {/if}
  {#snippet aside()}
    {#if open > 0}<span class="muted">Answer {plural(open, 'question')} first.</span>{/if}
  {/snippet}
</Dialog>
