<script lang="ts">
  import type { SubmissionEvents } from '../../core/api/submissions.ts';
  import { perch } from '../state/bridge.ts';
  import { attempt, notices } from '../state/notices.svelte.ts';
  import Button from '../ui/Button.svelte';

  let { transfer, small = false }: { transfer: SubmissionEvents['transferProgress']; small?: boolean } = $props();

  async function cancel(): Promise<void> {
    const { submission, direction } = transfer;
    await perch.cancelTransfer({ submission, direction });
    if (direction === 'up' && !small) notices.show('Sending stopped. The next try carries on from there.', 'info');
  }
</script>

<Button {small} onclick={() => attempt(cancel)}>Cancel {transfer.direction === 'up' ? 'sending' : 'fetching'}</Button>
