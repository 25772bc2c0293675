<!-- @component Edits a submission's text, showing what changed, and sends it again here or to another pool. -->
<script lang="ts" module>
  /** By submission, edits that were not sent, so that a stray Escape loses nothing. */
  const unsent: Record<number, string | undefined> = {};
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { Submission } from '../../core/study/submission.ts';
  import type { TextFile } from '../../core/api/workspace.ts';
  import { toFailure, type Failure } from '../../core/errors.ts';
  import { parseDocument } from '../../core/submit/document.ts';
  import { basename } from '../../core/submit/paths.ts';
  import { plural } from '../../core/words.ts';
  import { lookForChangeOnDisk } from '../documents/files.ts';
  import Difference, { differenceFrom } from '../editor/Difference.svelte';
  import { submitLanguage } from '../editor/submit-language.ts';
  import { TextModel } from '../editor/text-model.svelte.ts';
  import { perch } from '../state/bridge.ts';
  import { computer } from '../state/computer.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { history } from '../state/history.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import { submitting } from '../state/submitting.svelte.ts';
  import { writeText } from '../state/text-files.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import FailureText from '../ui/FailureText.svelte';
  import Field from '../ui/Field.svelte';
  import Notice from '../ui/Notice.svelte';
  import Select from '../ui/Select.svelte';
  import EarlierUsage from '../builder/machines/EarlierUsage.svelte';

  interface Props {
    submission: Submission;
    failed: number;
    /** The text as it was submitted. */
    original: string;
    /** The text of its newest rerun, which the edit goes on from. */
    latest: string;
    onDisk: TextFile | undefined;
    onclose: () => void;
  }

  const props: Props = $props();
  // Sending can outlast the dialog.
  const { submission, original, latest, onDisk, onclose } = untrack(() => ({ ...props }));
  const failed = $derived(props.failed);
  const id = $props.id();

  const chosen = [...history.chosenJobs];
  const model = new TextModel(
    'Text to resubmit',
    [submitLanguage, differenceFrom(original)],
    unsent[submission.id] ?? latest,
  );
  $effect(() => void (unsent[submission.id] = model.text));

  let which: 'all' | 'failed' | 'selected' = $state(untrack(() => (failed ? 'failed' : 'all')));
  let pool = $state(submission.connection);
  let freshRows = $state(false);
  let savesToo = $state(false);
  let failure: Failure | undefined = $state.raw();

  const name = basename(submission.file, computer.platform);
  const isEdited = $derived(model.text !== original);
  const maySave = $derived(isEdited && onDisk?.text === original);
  const hasOutsideRows = $derived(
    parseDocument(original).statements.some(
      (each) => each.kind === 'queue' && ['file', 'command', 'matching'].includes(each.source.kind),
    ),
  );
  const pools = $derived([...new Set([submission.connection, ...connection.all.map((each) => each.name)])]);
  const choices = $derived([
    { value: 'all' as const, label: `All (${submission.jobs.toLocaleString('en')})` },
    ...(failed ? [{ value: 'failed' as const, label: `Failed or held (${failed.toLocaleString('en')})` }] : []),
    ...(chosen.length ? [{ value: 'selected' as const, label: `Selected (${chosen.length})` }] : []),
  ]);

  async function save(file: TextFile): Promise<void> {
    if ((await perch.readTextFile(file.path)).text !== original) {
      throw new Error(`The jobs were sent, but ${name} was changed by another program, so it was not saved over.`);
    }
    await writeText(file);
    await lookForChangeOnDisk();
  }

  async function resubmit(): Promise<void> {
    const { text } = model;
    const toSave = savesToo && maySave ? { ...onDisk!, text } : undefined;
    const request = {
      submission: submission.id,
      text,
      only: { all: undefined, failed: 'failed' as const, selected: chosen }[which],
      freshRows,
      connection: pool === submission.connection ? undefined : pool,
    };
    failure = undefined;
    const isStored = await submitting.resubmit(request, (error) => (failure = toFailure(error)));
    if (!isStored) return;
    unsent[submission.id] = undefined;
    if (toSave) await attempt(() => save(toSave));
    onclose();
  }
</script>

<Dialog title="Edit and resubmit" wide oncancel={onclose} onsubmit={resubmit}>
  <div class="row">
    <p class="muted grow">
      {isEdited ? 'Green lines are new, and red ones are what was submitted.' : 'This is the text that was submitted.'}
    </p>
    {#if isEdited}<Button small onclick={() => model.replace(original)}>Undo the changes</Button>{/if}
    {#if onDisk && onDisk.text !== original && onDisk.text !== model.text}
      <Button small onclick={() => model.replace(onDisk.text)}>Use {name} as it is now</Button>
    {/if}
  </div>
  <Difference {model} height="min(300px, 38vh)" />
  <EarlierUsage path={submission.file} doc={parseDocument(model.text)} onedit={(edits) => model.edit(edits)} />
  <div class="pair">
    {#if submission.state !== 'not-sent'}
      <Field label="Jobs" id="{id}-jobs">
        <Select id="{id}-jobs" value={which} options={choices} onvalue={(value) => (which = value)} />
      </Field>
    {/if}
    <Field label="Pool" id="{id}-pool">
      <Select
        id="{id}-pool"
        value={pool}
        options={pools.map((each) => ({ value: each, label: each }))}
        onvalue={(value) => (pool = value)}
      />
    </Field>
  </div>
  {#if which !== 'all' && hasOutsideRows}
    <Checkbox checked={freshRows} onvalue={(isOn) => (freshRows = isOn)}>
      Read the list of runs again, because I corrected a row
    </Checkbox>
  {/if}
  {#if maySave}
    <Checkbox checked={savesToo} onvalue={(isOn) => (savesToo = isOn)}>Save these changes to {name} too</Checkbox>
  {/if}
  {#if failure}
    <div role="alert">
      <Notice tone="error"><FailureText message={failure.message} detail={failure.detail} /></Notice>
    </div>
  {/if}
  {#snippet actions()}
    <Button look="primary" type="submit" disabled={submitting.isBusy}>
      Resubmit {which === 'all' ? 'all' : plural(which === 'failed' ? failed : chosen.length, 'job')}
    </Button>
    <Button onclick={onclose}>{submitting.isBusy ? 'Close' : 'Cancel'}</Button>
  {/snippet}
</Dialog>

<style>
  .pair {
    gap: 16px;
  }
</style>
