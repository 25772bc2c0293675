<!-- @component The limits on one value. One whose number is still to be typed has an empty bound. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Limit } from '../../../core/study/success/limits.ts';
  import Button from '../../ui/Button.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Messages from '../../ui/Messages.svelte';
  import LimitFields from './LimitFields.svelte';

  let { limits = $bindable() }: { limits: Omit<Limit, 'name'>[] } = $props();
</script>

<Checkbox checked={limits.length > 0} onvalue={(isOn) => (limits = isOn ? [{ is: '<', bound: '' }] : [])}>
  A case has failed unless this is…
</Checkbox>
{#each limits as limit, at (at)}
  <Messages>
    <div class="row">
      <LimitFields {limit} onlimit={(changed) => (limits = limits.with(at, changed))} />
      {#if at}
        <Button look="subtle" icon={X} label="Remove this limit" onclick={() => (limits = limits.toSpliced(at, 1))} />
      {:else if limits.length === 1}
        <Button look="link" onclick={() => (limits = [limit, { is: limit.is.startsWith('<') ? '>' : '<', bound: '' }])}>
          and…
        </Button>
      {/if}
    </div>
  </Messages>
{/each}
