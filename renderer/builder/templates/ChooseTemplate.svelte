<script lang="ts">
  import { tabs } from '../../documents/tabs.svelte.ts';
  import { closeDialog } from '../../state/navigation.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { questions } from '../../state/question.svelte.ts';
  import { templates } from '../../state/templates.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Choice from '../../ui/Choice.svelte';
  import Dialog from '../../ui/Dialog.svelte';

  const all = $derived([...templates.own.value, ...templates.provided]);
  const options = $derived(
    all.map(({ name, description }, index) => ({ value: String(index), label: name, hint: description })),
  );
  let place = $state('0');
  const chosen = $derived(all[Number(place)]!);

  function use(): void {
    const { text } = chosen;
    closeDialog();
    void attempt(() => tabs.add('job', { text, encoding: 'utf-8' }));
  }

  async function remove(): Promise<void> {
    const title = `Delete the template “${chosen.name}”?`;
    if (await questions.ask({ title, text: 'Jobs that were made from it stay as they are.', answers: ['Delete'] })) {
      templates.remove(chosen);
    }
  }
</script>

<Dialog title="Start from a template" action="Use this template" wide oncancel={closeDialog} onsubmit={use}>
  <div class="columns">
    <div class="list"><Choice label="Template" {options} value={place} onvalue={(next) => (place = next)} /></div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <pre class="card" role="region" aria-label="The template’s text" tabindex="0">{chosen.text}</pre>
  </div>
  {#snippet aside()}{#if templates.own.value.includes(chosen)}<Button onclick={remove}>Delete…</Button>{/if}{/snippet}
</Dialog>

<style>
  .columns {
    display: grid;
    grid-template: min(410px, 100vh - 190px) / 2fr 3fr;
    gap: 16px;
  }
  .list {
    padding-left: 4px;
    overflow: auto;
  }
  pre {
    overflow: auto;
    background: var(--surface);
    white-space: pre-wrap;
  }
</style>
