<!-- @component Success by value, such as "residual is under 1e-5". -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { readLimits, setLimits, type Limit } from '../../../core/study/success/limits.ts';
  import { readValueRules } from '../../../core/study/values/rules.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import LimitFields from '../../jobs/values/LimitFields.svelte';
  import { pickValueFor } from '../../jobs/values/picking.ts';
  import Button from '../../ui/Button.svelte';
  import Field from '../../ui/Field.svelte';
  import Messages from '../../ui/Messages.svelte';
  import Select from '../../ui/Select.svelte';

  const draft = useJob();
  const names = $derived(readValueRules(draft.doc).map(({ name }) => name));
  const written = $derived(readLimits(draft.doc));
  /** One that has no number yet is not in the file. It shows only while it would be the next. */
  let added: { at: number; limit: Limit } | undefined = $state.raw();
  const limits = $derived(added?.at === written.length ? [...written, added.limit] : written);

  function write(changed: Limit[]): void {
    const last = changed.at(-1);
    if (last && !last.bound) added = { at: changed.length - 1, limit: last };
    else if (changed.length < limits.length) added = undefined;
    draft.edit(
      setLimits(
        draft.doc,
        changed.filter(({ bound }) => bound),
      ),
    );
  }
</script>

<Field
  label="Its values must be"
  help={limits.length ? 'A missing value fails too. Runs that have finished are judged again.' : undefined}
>
  {#each limits as limit, at (at)}
    <Messages>
      <div class="row">
        <Select
          aria-label="Value"
          style="width: 180px"
          options={[...new Set([...names, limit.name])].map((name) => ({ value: name, label: name }))}
          value={limit.name}
          onvalue={(name) => write(limits.with(at, { ...limit, name }))}
        />
        <LimitFields {limit} onlimit={(changed) => write(limits.with(at, { ...limit, ...changed }))} />
        <Button
          look="subtle"
          icon={X}
          label="Remove the limit on {limit.name}"
          onclick={() => write(limits.toSpliced(at, 1))}
        />
      </div>
    </Messages>
  {/each}
  <div>
    {#if names[0]}
      <Button small icon={Plus} onclick={() => write([...written, { name: names[0]!, is: '<', bound: '' }])}>
        Add a limit
      </Button>
    {:else}
      <Button small icon={Plus} onclick={() => pickValueFor(draft)}>Pick a value to limit…</Button>
    {/if}
  </div>
</Field>
