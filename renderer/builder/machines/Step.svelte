<script lang="ts">
  import {
    addNeverOn,
    addOnlyOn,
    removeNeverOn,
    removeOnlyOn,
  } from '../../../core/forms/machines/requirements-edit.ts';
  import { readRequirements, type Requirements } from '../../../core/forms/machines/requirements.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import EarlierUsage from './EarlierUsage.svelte';
  import { analyst } from '../../state/analyst.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Avoid from '../failure/Avoid.svelte';
  import Insist from '../preference/Insist.svelte';
  import Conditions from './Conditions.svelte';
  import { lastReadable } from '../fields/last-readable.svelte.ts';
  import MachinePicker from './MachinePicker.svelte';
  import RequestField from './RequestField.svelte';
  import SystemList from './SystemList.svelte';
  import UnreadableText from '../fields/UnreadableText.svelte';
  import VerdictCard from './verdict/VerdictCard.svelte';

  const draft = useJob();
  const requirements = lastReadable<Requirements>((text) => readRequirements(draft.doc, text));
  const disabled = $derived(requirements.unreadable !== undefined);
  const isAnyMachine = $derived(!disabled && requirements.value.rows.every((row) => row.limitsMachines === 'no'));

  // The OS list alone is a CommandField, or each fault of the line would show three times.
  const lightLine = (): void => void (draft.lit = ['requirements']);
</script>

<VerdictCard />

<fieldset {disabled}>
  <SystemList requirements={requirements.value} isReadable={!disabled} />
</fieldset>

<fieldset class="pair" {disabled} onfocusin={lightLine}>
  <MachinePicker
    label="Only on"
    placeholder={isAnyMachine ? 'Any machine, or search' : 'See the conditions below'}
    pins={requirements.value.onlyOn}
    onadd={(machine) => attempt(() => draft.edit(addOnlyOn(draft.doc, machine, analyst.submitter)))}
    onremove={(name) => draft.edit(removeOnlyOn(draft.doc, name))}
  />
  <MachinePicker
    label="Never on"
    placeholder="Search machines"
    pins={requirements.value.neverOn}
    onadd={({ name }) => attempt(() => draft.edit(addNeverOn(draft.doc, name, analyst.submitter)))}
    onremove={(name) => draft.edit(removeNeverOn(draft.doc, name))}
  />
</fieldset>

<div class="stack">
  <div class="pair">
    <RequestField label="Memory" resource="request_memory" placeholder="Default" />
    <RequestField label="Cores" resource="request_cpus" placeholder="1" />
    <RequestField label="Disk" resource="request_disk" placeholder="Default" />
    <RequestField label="GPUs" resource="request_gpus" placeholder="None" />
  </div>
  <p class="small muted">
    For each job. The pool's default memory is small, and a job that outgrows it may be stopped.
  </p>
  <EarlierUsage path={draft.path} doc={draft.doc} onedit={(edits) => draft.edit(edits)} />
</div>

<fieldset {disabled} onfocusin={lightLine}>
  <Conditions rows={requirements.value.rows} />
</fieldset>

{#if requirements.value.insist || requirements.value.avoid}
  <fieldset class="stack" {disabled}>
    {#if requirements.value.insist}<Insist insist={requirements.value.insist} />{/if}
    {#if requirements.value.avoid}<Avoid />{/if}
  </fieldset>
{/if}

{#if requirements.unreadable}
  <UnreadableText command="requirements" unreadable={requirements.unreadable} />
{/if}
