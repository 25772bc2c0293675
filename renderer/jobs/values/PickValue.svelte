<!-- @component Adds or edits a value: the user points at a number in one run's file, and sees what that gives in every case. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { isSameRun, type CaseRun, type Preview, type ResultSource } from '../../../core/api/values.ts';
  import { toFailure, type Failure } from '../../../core/errors.ts';
  import { valueChanges, readLimits, type Limit } from '../../../core/study/success/limits.ts';
  import { numberInWords } from '../../../core/study/values/numbers.ts';
  import { searchProblem } from '../../../core/study/values/pattern.ts';
  import { nameProblem, readValueRules, unusedName } from '../../../core/study/values/rules.ts';
  import type { ValueRule } from '../../../core/study/values/value.ts';
  import type { Target, Way } from '../../../core/study/values/write-search.ts';
  import type { SubmitDocument } from '../../../core/submit/document.ts';
  import { sameName } from '../../../core/text.ts';
  import { sizeInWords } from '../../../core/words.ts';
  import { editStudy } from '../../documents/edit-study.svelte.ts';
  import { perch } from '../../state/bridge.ts';
  import { latestAnswer } from '../../state/latest.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import FailureNotice from '../../ui/FailureNotice.svelte';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import Found from './Found.svelte';
  import OwnLimits from './OwnLimits.svelte';
  import PatternFields from './PatternFields.svelte';
  import type { PickRequest } from './picking.ts';
  import ResultView from './ResultView.svelte';
  import RuleChoices from './RuleChoices.svelte';

  interface Props {
    request: PickRequest;
    doc: SubmitDocument;
    runs: CaseRun[];
    columns: string[];
    onclose: () => void;
  }

  const props: Props = $props();
  const { request, doc, runs, columns, onclose } = untrack(() => ({ ...props }));
  const id = $props.id();
  const TYPING_PAUSE_MS = 150;
  const streamWords: Record<string, string> = { output: 'Output', error: 'Errors' };

  const original = readValueRules(doc).find(({ name }) => sameName(name, request.edit ?? ''));
  const taken = [...columns, ...readValueRules(doc).flatMap(({ name }) => (name === original?.name ? [] : name))];
  const wished = runs.findIndex((each) => isSameRun(each, request.run));
  const isUsable = wished >= 0 && (request.liveText !== undefined || !/idle|running|held/.test(runs[wished]!.state));

  let place = $state(
    isUsable
      ? wished
      : Math.max(
          0,
          runs.findIndex(({ state }) => state === 'succeeded'),
        ),
  );
  let chosenName = $state(request.resultName ?? original?.file);
  let rule: ValueRule = $state.raw(original ?? { name: '', pick: 'last', pattern: '', file: 'output' });
  let limits: Omit<Limit, 'name'>[] = $state.raw(
    readLimits(doc).filter(({ name }) => sameName(name, original?.name ?? '')),
  );
  let isNamed = Boolean(original);
  let isPatternOpen = $state(!runs.length);
  let clicked: { target: Target; source: ResultSource; ways: Way[] } | undefined = $state.raw();
  let isProposing = $state(false);
  let failure: Failure | undefined = $state.raw();
  let clicks = 0;

  const run = $derived(runs[place] && { submission: runs[place]!.submission, proc: runs[place]!.proc });
  const liveText = $derived(place === wished ? request.liveText : undefined);
  const files = latestAnswer(() => (run && liveText === undefined ? perch.filesToPickFrom(run) : []));
  const fileOptions = $derived.by(() => {
    const listed = (files.value ?? []).map(({ name, bytes }) => ({
      value: name,
      label: `${streamWords[name] ?? name} (${sizeInWords(bytes)})`,
    }));
    const isListed = !shownName || listed.some(({ value }) => value === shownName);
    return isListed ? listed : [{ value: shownName!, label: streamWords[shownName!] ?? shownName! }, ...listed];
  });
  const shownName = $derived(
    chosenName
      ? (files.value?.find(({ usualName }) => usualName === chosenName && !streamWords[usualName])?.name ?? chosenName)
      : files.value?.[0]?.name,
  );
  const source: ResultSource | undefined = $derived(
    run && shownName && files.value ? { run, name: shownName, liveText } : undefined,
  );
  const sourceKey = $derived(`${place} ${shownName}`);

  /** All of the rule that decides what it finds. It stays the same while the name is typed. */
  const searchKey = $derived(rule.pattern && rule.file.trim() ? JSON.stringify({ ...rule, name: '' }) : '');
  const patternProblem = $derived(rule.pattern ? searchProblem(rule) : undefined);

  /** Asks once typing pauses, and says which rule the answer is for. */
  function forRule<Answer>(ask: (asked: ValueRule) => (() => Promise<Answer>) | undefined): {
    readonly value: { key: string; answer?: Answer; problem?: string } | undefined;
  } {
    return latestAnswer(async () => {
      const key = searchKey;
      const work = key && !patternProblem ? ask(JSON.parse(key)) : undefined;
      if (!work) return undefined;
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      if (key !== searchKey) return undefined;
      return work().then(
        (answer) => ({ key, answer }),
        (error: unknown) => ({ key, problem: toFailure(error).message }),
      );
    });
  }
  const preview = forRule<Preview>((asked) => () => perch.previewValue({ file: request.file, rule: asked }));
  const trial = forRule((asked) => {
    const [where, target] = [clicked?.source ?? (run && { run, name: asked.file, liveText }), clicked?.target];
    return (
      where && (async () => ({ ...(await perch.tryValue({ source: where, rule: asked, target })), where, target }))
    );
  });
  const tried = $derived(
    trial.value?.key === searchKey && trial.value.answer?.target === clicked?.target ? trial.value.answer : undefined,
  );
  const triedProblem = $derived(trial.value?.key === searchKey ? trial.value.problem : undefined);
  const isOnShow = $derived(tried && isSameRun(tried.where.run, run) && tried.where.name === shownName);
  const marked = $derived(isOnShow ? tried!.spot : clicked?.source === source ? clicked?.target : undefined);
  const asksForMark = $derived(
    rule.decimal !== undefined ||
      [tried, ...(preview.value?.answer?.rows ?? [])].some(
        (each) => each?.reading.value === null && each.reading.why.includes('decimal comma'),
      ),
  );

  const namingProblem = $derived(
    taken.some((name) => sameName(name, rule.name.trim()))
      ? `A column or value is already called ${rule.name.trim()}.`
      : nameProblem(rule.name),
  );
  let isSaving = $state(false);
  /** Save waits for the trial, so that a rule which gives another number than the one clicked has said so. */
  let wantsSave = $state(false);
  const isSettled = $derived(!isProposing && (!clicked || Boolean(tried ?? triedProblem)));

  const change = (parts: Partial<ValueRule>): void => void (rule = { ...rule, ...parts });

  function take({ search, picks: [pick = 'last'] }: Way): void {
    rule = { name: rule.name, file: rule.file, decimal: rule.decimal, pick, ...search };
  }

  async function pick(target: Target): Promise<void> {
    const [own, from] = [++clicks, source!];
    [isProposing, failure] = [true, undefined];
    try {
      const { ways, name, file } = await perch.proposeValue({ source: from, target });
      if (own !== clicks) return;
      clicked = { target, source: from, ways };
      rule = { ...rule, file, name: isNamed ? rule.name : unusedName(name || 'value', taken), pattern: '' };
      if (ways[0]) take(ways[0]);
      else isPatternOpen = true;
    } catch (error) {
      if (own === clicks) failure = toFailure(error);
    } finally {
      if (own === clicks) isProposing = false;
    }
  }

  async function write(changed: ValueRule | undefined): Promise<void> {
    isSaving = true;
    try {
      if (await editStudy(request.file, ...valueChanges(original?.name, changed, limits))) onclose();
    } catch (error) {
      failure = toFailure(error);
    } finally {
      isSaving = false;
    }
  }

  function save(): void {
    if (limits.some(({ bound }) => !bound))
      failure = { code: 'bad-limit', message: 'Give the limit a number, or take it away.' };
    else if (!isSettled) wantsSave = true;
    else if (!namingProblem) void write({ ...rule, file: rule.file.trim() });
  }

  $effect(() => {
    if (!wantsSave || !isSettled) return;
    wantsSave = false;
    if (tried?.isTarget) untrack(save);
  });
</script>

<Dialog
  title={original ? `Edit ${original.name}` : 'Pick a value'}
  action="Save"
  disabled={!searchKey || Boolean(patternProblem) || isSaving}
  wide
  onsubmit={save}
  oncancel={onclose}
>
  {#snippet aside()}
    {#if original}<Button onclick={() => write(undefined)}>Remove this value</Button>{/if}
  {/snippet}
  <div class="value-picker">
    <div class="stack side" style:gap="8px">
      {#if run}
        <div class="choices">
          <Select
            aria-label="Case"
            options={runs.map(({ label, state }, at) => ({
              value: String(at),
              label: state === 'failed' ? `${label} (failed)` : label,
            }))}
            value={String(place)}
            onvalue={(at) => {
              if (clicked?.source.name === shownName) chosenName = rule.file;
              place = Number(at);
            }}
          />
          <Select
            aria-label="File"
            options={fileOptions}
            value={shownName ?? ''}
            onvalue={(name) => (chosenName = name)}
          />
        </div>
        {#if liveText !== undefined}
          <p class="small muted">
            This is the end of a file that the job is still writing. The value is read from all of it.
          </p>
        {/if}
        {#if source}
          {#key sourceKey}<ResultView {source} {marked} onpick={pick} />{/key}
        {:else if files.value}
          <p class="muted">No file came back from this case. Choose another.</p>
        {/if}
        {#if searchKey && !patternProblem}
          <Found preview={preview.value?.answer} isStale={preview.value?.key !== searchKey} />
        {/if}
      {:else}
        <p class="muted">
          No case has ended yet. Once one has, you can click a number in its results, and Perch writes the pattern.
        </p>
      {/if}
    </div>

    <div class="stack side form" style:gap="12px">
      {#if isProposing && !rule.pattern}
        <Notice>Writing the pattern…</Notice>
      {:else if run && !rule.pattern && !patternProblem}
        <Notice tone={clicked && !clicked.ways.length ? 'warning' : 'info'}>
          {#if clicked && !clicked.ways.length}Perch found no pattern for {clicked.target.text}. Click another number,
            or write one.
          {:else}Click the number that you want from every case.{/if}
        </Notice>
      {/if}
      {#if rule.pattern || isPatternOpen}
        <Field label="Name" id="{id}-name">
          <TextInput
            id="{id}-name"
            spellcheck="false"
            value={rule.name}
            problem={rule.name || searchKey ? namingProblem : undefined}
            onvalue={(name) => ((rule = { ...rule, name }), (isNamed = name !== ''))}
          />
        </Field>
        <RuleChoices {rule} ways={clicked?.ways ?? []} {asksForMark} onway={take} onchange={change} />
        <div role="status">
          {#if patternProblem ?? triedProblem}
            <Notice tone={patternProblem ? 'error' : 'warning'}>{patternProblem ?? triedProblem}</Notice>
          {:else if searchKey && (isProposing || (run && !tried))}
            <Notice>Reading the file…</Notice>
          {:else if tried?.reading.value === null}
            <Notice tone="warning">{tried.reading.why}.</Notice>
          {:else if tried}
            {const value = $derived(
              typeof tried.reading.value === 'number' ? numberInWords(tried.reading.value) : tried.reading.value,
            )}
            {#if clicked && !tried.isTarget}
              <Notice tone="warning">
                This gives {value}, from another place than the {clicked.target.text} that you clicked.
              </Notice>
            {:else}
              <Notice tone="good">{runs.find((each) => isSameRun(each, tried.where.run))?.label} gives {value}.</Notice>
            {/if}
          {/if}
        </div>
        <OwnLimits bind:limits />
      {/if}
      <PatternFields {rule} bind:isOpen={isPatternOpen} onchange={change} />
      <FailureNotice {failure} />
    </div>
  </div>
</Dialog>

<style>
  :global(dialog.wide.wide:has(.value-picker)) {
    width: 1400px;
  }
  .value-picker {
    display: grid;
    grid-template-columns: minmax(0, 1fr) min(330px, 45%);
    gap: 16px;
    height: clamp(340px, 100vh - 186px, 820px);
  }
  .side {
    min-height: 0;
  }
  .form {
    padding: 2px;
    overflow: auto;
  }
  .choices {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 8px;
  }
</style>
