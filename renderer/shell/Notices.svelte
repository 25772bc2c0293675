<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { notices } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';
  import FailureText from '../ui/FailureText.svelte';
  import Notice from '../ui/Notice.svelte';
</script>

<section class="stack" aria-label="Messages" aria-live="polite">
  {#each notices.all as { id, tone, text, detail } (id)}
    <div class="toast" role={tone === 'error' ? 'alert' : undefined}>
      <Notice {tone}>
        <FailureText message={text} {detail} />
        {#snippet actions()}
          <Button look="subtle" small icon={X} label="Dismiss" onclick={() => notices.dismiss(id)} />
        {/snippet}
      </Notice>
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    right: 12px;
    bottom: 60px;
    z-index: 400;
    width: min(440px, 100vw - 24px);
  }
  .toast {
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow);
  }
</style>
