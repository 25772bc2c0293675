<!-- @component The pool's machines in four groups, as a bar and in words. -->
<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleMinus from '@lucide/svelte/icons/circle-minus';
  import Hourglass from '@lucide/svelte/icons/hourglass';
  import { groupInWords, type WhyNot } from '../../../../core/pool/why-not/explain.ts';
  import Status from '../../../ui/Status.svelte';

  let { groups }: { groups: WhyNot['groups'] } = $props();

  const looks = [
    { group: 'free', icon: CircleCheck, tone: 'good' },
    { group: 'busy', icon: Hourglass, tone: 'accent' },
    { group: 'refuse', icon: Ban, tone: 'warning' },
    { group: 'never', icon: CircleMinus, tone: 'muted' },
  ] as const;
</script>

<div class="bar" aria-hidden="true">
  {#each looks.filter(({ group }) => groups[group]) as { group, tone } (group)}
    <span style:flex={groups[group]} style:color="var(--{group === 'never' ? 'control-line' : tone})"></span>
  {/each}
</div>
<ul class="plain-list row wrap small" aria-label="Machines by group">
  {#each looks as { group, icon, tone } (group)}
    <li><Status {icon} word={groupInWords(group, groups[group])} tone={groups[group] ? tone : 'muted'} /></li>
  {/each}
</ul>

<style>
  .bar {
    display: flex;
    flex: none;
    gap: 2px;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    forced-color-adjust: none;
  }
  span {
    min-width: 4px;
    background: currentColor;
    transition: flex 200ms;
  }
  ul {
    gap: 2px 14px;
    font-variant-numeric: tabular-nums;
  }
</style>
