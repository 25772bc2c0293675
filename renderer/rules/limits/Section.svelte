<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { tick } from 'svelte';
  import { addLimit, limitActions, readLimits, type LimitAction, type Trigger } from '../../../core/admin/limits.ts';
  import { useRules } from '../../documents/rules.svelte.ts';
  import Field from '../../ui/Field.svelte';
  import MenuButton from '../../ui/MenuButton.svelte';
  import LimitCard from './LimitCard.svelte';
  import { limitGroups } from './offers.ts';

  const siteRules = useRules();
  const lists: Partial<Record<LimitAction, HTMLElement>> = $state({});
  const { settings } = $derived(siteRules);

  async function add(action: LimitAction, condition: Trigger): Promise<void> {
    const before = new Set(lists[action]!.children);
    siteRules.edit(addLimit(settings, action, condition, siteRules.taken));
    await tick();
    const added = [...lists[action]!.children].find((card) => !before.has(card));
    added?.querySelector<HTMLElement>('input, textarea')?.focus();
  }
</script>

{#each limitActions as action (action)}
  {const { label, help, offers } = limitGroups[action]}
  {const limits = $derived(readLimits(settings, action))}
  <Field {label} {help}>
    <div class="stack" bind:this={lists[action]} hidden={!limits.length}>
      {#each limits as limit (limit.setting)}<LimitCard {settings} {limit} />{/each}
    </div>
    <div>
      <MenuButton icon={Plus} items={offers.map((offer) => ({ ...offer, run: () => add(action, offer.condition) }))}>
        Add a {action} rule
      </MenuButton>
    </div>
  </Field>
{/each}
<p class="small muted">
  HTCondor tries these about once a minute, and learns a job's memory and disk use about every five. A job can pass a
  limit by that long.
</p>
