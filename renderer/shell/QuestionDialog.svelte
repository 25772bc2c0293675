<script lang="ts">
  import { questions } from '../state/question.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
</script>

{#each questions.open ? [questions.open] : [] as question (question)}
  {const [first, ...others] = $derived(question.answers)}
  <Dialog
    title={question.title}
    action={first}
    oncancel={() => question.reply(undefined)}
    onsubmit={() => question.reply(first)}
  >
    <p>{question.text}</p>
    {#if question.lines}
      <ul class="card plain-list stack">
        {#each question.lines as line, index (index)}<li>{line}</li>{/each}
      </ul>
    {/if}
    {#snippet actions()}
      {#each others as answer (answer)}<Button onclick={() => question.reply(answer)}>{answer}</Button>{/each}
    {/snippet}
  </Dialog>
{/each}

<style>
  ul {
    padding: 12px 14px;
  }
</style>
