<!-- @component One tab's page, which gives its document to everything inside. A marked field keeps it, hidden. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import KeptPage from '../ui/KeptPage.svelte';
  import { provideDocument, type Document } from './document.svelte.ts';
  import { tabs } from './tabs.svelte.ts';

  const DISK_CHECK_MS = 3000;

  let { draft, children }: { draft: Document; children: Snippet } = $props();
  const isShown = $derived(tabs.shown === draft);

  provideDocument(untrack(() => draft));

  $effect(() => {
    if (!isShown) return;
    untrack(() => void draft.lookAtDisk());
    const timer = setInterval(() => void (document.hasFocus() && draft.lookAtDisk()), DISK_CHECK_MS);
    return () => clearInterval(timer);
  });
</script>

<KeptPage name={draft.id} {isShown} onshow={() => tabs.show(draft)}>
  <div class="fill" id="panel-{draft.id}" role="tabpanel" aria-labelledby="tab-{draft.id}">{@render children()}</div>
</KeptPage>
