<!-- @component One machine: why it does or doesn't take the job, and all that it says about itself. -->
<script lang="ts">
  import MapPin from '@lucide/svelte/icons/map-pin';
  import X from '@lucide/svelte/icons/x';
  import { runOnlyOn } from '../../core/forms/machines/requirements-edit.ts';
  import type { MachineDetail } from '../../core/pool/match/machine-list.ts';
  import { resources } from '../../core/pool/match/machine-rows.ts';
  import { plural } from '../../core/words.ts';
  import { tabs } from '../documents/tabs.svelte.ts';
  import { analyst, liveAnswer } from '../state/analyst.svelte.ts';
  import { attempt } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Select from '../ui/Select.svelte';
  import Status from '../ui/Status.svelte';
  import Attributes from './Attributes.svelte';
  import { amountInWords, resourceLabels, standingLooks } from './looks.ts';
  import { view } from './view.svelte.ts';

  let { name }: { name: string } = $props();

  let slot: string | undefined = $state();
  const answer = liveAnswer(() =>
    Promise.all([
      tabs.job.analysis.query('machineDetail', { name, slot }),
      tabs.job.analysis.query('explainMachine', { name }),
    ]),
  );
  const [machine, reason] = $derived(answer.value ?? []);

  function runHere(chosen: MachineDetail): void {
    tabs.job.edit(runOnlyOn(tabs.job.doc, chosen, analyst.submitter));
    tabs.job.showPage('machines');
    tabs.show(tabs.job);
  }
</script>

<header class="row">
  <h2 class="grow truncate" title={name}>{machine?.name ?? name}</h2>
  <Button look="subtle" small icon={X} label="Close" onclick={() => (view.selected = [])} />
</header>

{#if machine}
  <p class="small muted about">
    {[machine.system, machine.platform?.arch, machine.state, plural(machine.slots.length, 'slot')]
      .filter(Boolean)
      .join(' · ')}
  </p>
  <dl class="small resources pair">
    {#each resources as resource (resource)}
      <div>
        <dt class="muted">{resourceLabels[resource]} free</dt>
        <dd>{amountInWords(resource, machine[resource])}</dd>
      </div>
    {/each}
  </dl>
  <div class="verdict stack">
    <div class="row wrap">
      <strong>
        {#if machine.standing}<Status {...standingLooks[machine.standing]} />{/if}
      </strong>
      <Button
        id="run-here"
        look="primary"
        icon={MapPin}
        title="Let {tabs.job.name} run on this machine only"
        onclick={() => attempt(() => runHere(machine))}
      >
        Run here
      </Button>
    </div>
    {#if machine.standing}<p>{reason}</p>{/if}
  </div>
  {#if machine.slots.length > 1}
    <Select
      aria-label="Slot"
      value={machine.slot}
      options={machine.slots.map(({ name, state }) => ({
        value: name,
        label: name.replace(`@${machine.name}`, '') + (state ? ` (${state})` : ''),
      }))}
      onvalue={(chosen) => (slot = chosen)}
    />
  {/if}
  <Attributes attributes={machine.attributes} />
{:else if answer.value}
  <p class="muted">This machine is not in the pool now. It may be switched off: refresh, or pick another.</p>
{/if}

<style>
  h2 {
    font-size: 16px;
  }
  .about {
    margin-top: -6px;
  }
  .resources {
    gap: 6px 12px;
  }
  .verdict {
    margin: 4px 0;
    padding: 10px 12px;
    border-radius: var(--radius-large);
    background: var(--hover);
    font-size: 13px;
    overflow-wrap: anywhere;
  }
  strong {
    flex: 1 0 auto;
  }
</style>
