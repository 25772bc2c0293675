<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { rewindTextWithFields } from '../editor/rewind.ts';
  import { draft } from '../state/draft.svelte.ts';
  import { navigation } from '../state/navigation.svelte.ts';
  import Button from '../ui/Button.svelte';
  import FormPage from '../ui/FormPage.svelte';
  import KeptPage from '../ui/KeptPage.svelte';
  import Notice from '../ui/Notice.svelte';
  import SplitPanes from '../ui/SplitPanes.svelte';
  import FilePane from './FilePane.svelte';
  import StepList from './StepList.svelte';
  import { componentOf, stepOf, steps } from './steps.ts';
  import Toolbar from './Toolbar.svelte';

  const index = $derived(steps.findIndex(({ name }) => name === navigation.step));
  const step = $derived(steps[index]!);
  const next = $derived(steps[index + 1]);
  const included = $derived(draft.doc.statements.find(({ kind }) => kind === 'include' || kind === 'use'));
  let pane: HTMLElement | undefined = $state();

  rewindTextWithFields(draft.model);

  $effect(() => {
    const atCaret = stepOf(draft.commandAtCaret);
    if (atCaret) navigation.step = atCaret.name;
  });

  function show(name: string): void {
    navigation.step = name;
    draft.model.side = 'forms';
  }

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
          {#key draft.generation}
            {#each steps as each (each.name)}
              {const Fields = $derived(componentOf(each))}
              <KeptPage name={each.name} isShown={each === step} onshow={() => show(each.name)}>
                <FormPage question={each.question}>
                  {#if included && each.commands}
                    <Notice>
                      Line {included.line} brings in more commands. These fields do not show them, and one that comes later
                      wins.
                    </Notice>
                  {/if}
                  <Fields />
                  {#if next}
                    <div class="next"><Button onclick={goOn}>Next: {next.label} <ArrowRight size={14} /></Button></div>
                  {/if}
                </FormPage>
              </KeptPage>
            {/each}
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
