<!-- @component Says that the site file has errors, until those very errors are dismissed. -->
<script lang="ts">
  import { tick } from 'svelte';
  import * as v from 'valibot';
  import { presetsInWords, problemInWords } from '../../../core/presets/presets.ts';
  import { plural } from '../../../core/words.ts';
  import { recall, remember } from '../../state/memory.svelte.ts';
  import { navigation } from '../../state/navigation.svelte.ts';
  import { presets, siteFile } from '../../state/site-file.ts';
  import Button from '../../ui/Button.svelte';
  import WarningBar from '../../ui/WarningBar.svelte';

  const errors = siteFile?.problems.filter(({ severity }) => severity === 'error') ?? [];
  const news = JSON.stringify(errors);
  let isShown = $state(errors.length > 0 && recall('siteErrorsSeen', v.string(), '') !== news);

  function dismiss(): void {
    isShown = false;
    remember('siteErrorsSeen', news);
  }

  async function show(): Promise<void> {
    navigation.screen = 'settings';
    await tick();
    document.getElementById('site-file')?.focus();
  }
</script>

{#if isShown}
  <WarningBar>
    Your site’s settings have {plural(errors.length, 'error')}, so Perch uses
    {presetsInWords(presets) === 'nothing' ? 'none' : 'only some'} of them. Tell your administrator.
    <div>{problemInWords(errors[0]!)}</div>
    {#snippet actions()}
      <Button small onclick={show}>Show what is wrong</Button>
      <Button small onclick={dismiss}>Dismiss</Button>
    {/snippet}
  </WarningBar>
{/if}
