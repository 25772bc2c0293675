<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { draft } from '../state/draft.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Button from '../ui/Button.svelte';
  import FormPage from '../ui/FormPage.svelte';
  import SplitPanes from '../ui/SplitPanes.svelte';
  import FilePane from './FilePane.svelte';
  import StepList from './StepList.svelte';
  import { componentOf, stepOf, steps } from './steps.ts';
  import Toolbar from './Toolbar.svelte';

  const index = $derived(steps.findIndex(({ name }) => name === navigation.step));
  const step = $derived(steps[index]!);
  const next = $derived(steps[index + 1]);
  const Fields = $derived(componentOf(step));
  let pane: HTMLElement | undefined = $state();

  $effect(() => {
    const atCaret = stepOf(draft.commandAtCaret);
    if (atCaret) navigation.step = atCaret.name;
  });

  function goOn(): void {
    navigation.step = next!.name;
    pane?.focus();
  }
</script>

<div class="builder">
  <Toolbar />
  <SplitPanes name="builder" side={draft.model.side}>
    {#snippet forms()}
      <div class="forms">
        <StepList />
        <section bind:this={pane} tabindex="-1" aria-label={step.label} data-pane>
          {#key `${draft.generation} ${step.name}`}
            <FormPage question={step.question}>
              <Fields />
              {#if next}
                <div class="next"><Button onclick={goOn}>Next: {next.label} <ArrowRight size={14} /></Button></div>
              {/if}
            </FormPage>
          {/key}
        </section>
      </div>
    {/snippet}
    {#snippet text()}<FilePane />{/snippet}
  </SplitPanes>
</div>

<style>
  .builder {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  }
  .forms {
    display: grid;
    grid-template: minmax(0, 1fr) / auto minmax(0, 1fr);
  }
  section {
    outline: none;
  }
</style>
