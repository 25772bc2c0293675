<!-- @component Whether a favoured job stops a running one, and the settings that decide it. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import { negotiatorOf } from '../../../core/pool/match/negotiator.ts';
  import { readSafeSeconds, setPreemption, setSafeSeconds } from '../../../core/admin/preemption.ts';
  import type { Settings } from '../../../core/pool/settings.ts';
  import type { Submitter } from '../../../core/submit/world.ts';
  import { plural } from '../../../core/words.ts';
  import { poolConfig } from '../../builder/preference/live-preference.ts';
  import { useRules } from '../../documents/rules.svelte.ts';
  import Checkbox from '../../ui/Checkbox.svelte';
  import DurationInput from '../../ui/DurationInput.svelte';
  import Field from '../../ui/Field.svelte';
  import Messages from '../../ui/Messages.svelte';
  import Status from '../../ui/Status.svelte';
  import RuleCard from '../RuleCard.svelte';

  interface Props {
    settings: Settings;
    /** The pool's, with the text's on top. */
    config: Submitter['config'];
    partitionable: number | undefined;
  }

  let { settings, config, partitionable }: Props = $props();

  const siteRules = useRules();
  const { displaces, displacesSeveral } = $derived(negotiatorOf(config));
  const safeSeconds = $derived(readSafeSeconds(settings));
  const yes = $derived(safeSeconds === 0 ? 'Yes' : 'Yes, later');
  const names = ['NEGOTIATOR_CONSIDER_PREEMPTION', 'ALLOW_PSLOT_PREEMPTION', 'MAXJOBRETIREMENTTIME'];
  const cases = $derived([
    { when: 'The running job has fewer points, and its slot is big enough', stops: displaces },
    { when: 'It needs more cores or memory than any one job holds', stops: displacesSeveral },
    { when: 'The running job has as many points, or more', stops: false },
  ]);
</script>

<Field
  label="On a full machine, would it stop a running job?"
  help="The stopped job returns to the queue and loses its unsaved work. Its owner's priority does not protect it."
>
  <RuleCard label="Preemption" ranges={names.flatMap((name) => settings.get(name)?.range ?? [])}>
    {#snippet children(write)}
      <ul class="plain-list stack">
        {#each cases as { when, stops } (when)}
          <li class="row">
            <span class="grow">{when}</span>
            {#if stops}
              <Status icon={CircleCheck} word={yes} tone="good" />
            {:else}
              <Status icon={Hourglass} word="No" tone="muted" />
            {/if}
          </li>
        {/each}
      </ul>
      <Checkbox
        checked={displaces}
        onvalue={(isOn) => write(() => setPreemption(settings, poolConfig(), 'displaces', isOn))}
      >
        The pool may stop a running job for another
      </Checkbox>
      <Checkbox
        checked={displacesSeveral}
        disabled={!displaces}
        onvalue={(isOn) => write(() => setPreemption(settings, poolConfig(), 'displacesSeveral', isOn))}
      >
        It may stop several at once
      </Checkbox>
      <p class="small muted">
        A partitionable slot is cut into a piece for each job, and a newcomer must fit one piece unless several may be
        stopped.
        {#if partitionable}{plural(partitionable, 'machine')} in this pool {partitionable === 1 ? 'has' : 'have'} one.{/if}
        Both switches belong on the central manager, and apply to the whole pool.
      </p>
      {#if safeSeconds === undefined}
        <p class="small muted">MAXJOBRETIREMENTTIME in the text says how long a running job is safe.</p>
      {:else}
        <Messages>
          <div class="row wrap">
            A job is safe for its first
            <DurationInput
              label="Minutes that a job is safe"
              seconds={safeSeconds}
              onseconds={(seconds) => siteRules.edit(setSafeSeconds(settings, seconds))}
            />
            minutes
          </div>
        </Messages>
        {#if safeSeconds}<p class="small muted">
            It also keeps running that long when the machine's owner returns.
          </p>{/if}
      {/if}
    {/snippet}
  </RuleCard>
</Field>

<style>
  ul {
    padding: 0 6px 10px 0;
    border-bottom: 1px solid var(--line);
  }
</style>
