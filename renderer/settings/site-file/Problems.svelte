<script lang="ts">
  import { problemInWords, type SiteFileProblem } from '../../../core/presets/presets.ts';
  import { plural } from '../../../core/words.ts';
  import Notice from '../../ui/Notice.svelte';

  const SHOWN = 20;
  let { problems }: { problems: SiteFileProblem[] } = $props();
</script>

<ul class="plain-list stack" aria-label="Problems in the site file">
  {#each problems.slice(0, SHOWN) as problem (problem)}
    <li><Notice tone={problem.severity}>{problemInWords(problem)}</Notice></li>
  {/each}
  {#if problems.length > SHOWN}
    <li>The command <code>perch site</code> lists {plural(problems.length - SHOWN, 'other')}.</li>
  {/if}
</ul>

<style>
  ul {
    --gap: 6px;
    user-select: text;
  }
</style>
