<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { systemName } from '../../../core/pool/systems.ts';
  import type { Pin } from '../../../core/forms/machines/requirements.ts';
  import type { MachinePlatform } from '../../../core/pool/match/summary.ts';
  import { memoryInWords, plural } from '../../../core/words.ts';
  import { analyst } from '../../state/analyst.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Combobox, { type Suggestion } from '../../ui/Combobox.svelte';
  import Field from '../../ui/Field.svelte';

  interface Props {
    label: string;
    placeholder: string;
    pins: Pick<Pin, 'name'>[];
    onadd: (machine: { name: string; platform?: MachinePlatform }) => void;
    onremove: (name: string) => void;
  }

  let { label, placeholder, pins, onadd, onremove }: Props = $props();
  const id = $props.id();
  let input: HTMLInputElement | undefined = $state();

  const names = $derived([...new Set(pins.map(({ name }) => name))]);

  async function suggest(typed: string): Promise<(Suggestion & { platform?: MachinePlatform })[]> {
    const text = typed.trim();
    const found = (analyst.pool && (await attempt(() => analyst.query('searchMachines', { text })))) ?? [];
    if (!found.length && text) return [{ text, label: `Use "${text}"`, detail: analyst.pool && 'not in the pool now' }];
    return found
      .filter(({ name }) => text || !names.includes(name))
      .map(({ name, platform, cores, memoryMb }) => ({
        text: name,
        platform,
        detail: [platform && systemName(platform.system), plural(cores, 'core'), memoryInWords(memoryMb)]
          .filter(Boolean)
          .join(' · '),
      }));
  }

  function remove(name: string): void {
    onremove(name);
    input?.focus();
  }
</script>

<Field {label} {id}>
  <Combobox
    {id}
    bind:element={input}
    placeholder={names.length ? 'Add another' : placeholder}
    {suggest}
    onpick={({ text, platform }) => onadd({ name: text, platform })}
  />
  {#if names.length}
    <ul class="plain-list row wrap tight">
      {#each names as name (name)}
        <li class="row">
          <span class="truncate" title={name}>{name}</span>
          <Button look="subtle" small icon={X} label="Remove {name}" onclick={() => remove(name)} />
        </li>
      {/each}
    </ul>
  {/if}
</Field>

<style>
  li {
    gap: 2px;
    padding-left: 8px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    background: var(--accent-soft);
    font-size: 13px;
  }
</style>
