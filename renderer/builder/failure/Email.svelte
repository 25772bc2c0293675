<script lang="ts">
  import { readNotification, type Notification } from '../../../core/forms/failure/failure.ts';
  import { setCommand } from '../../../core/submit/edit.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Choice from '../../ui/Choice.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import Reading from '../fields/Reading.svelte';

  const draft = useJob();
  const MANY_MESSAGES = 20;
  const id = $props.id();
  const options = [
    { value: 'Never', label: 'Never' },
    { value: 'Error', label: 'When a job fails' },
    { value: 'Complete', label: 'When a job ends' },
    { value: 'Always', label: 'When a job ends or is interrupted' },
  ] as const;

  const notification = $derived(readNotification(draft.doc));
  const jobs = $derived(draft.analysis.result?.jobs ?? 0);
</script>

<CommandField label="Send an e-mail" commands={['notification']}>
  <Reading
    commands={['notification']}
    value={notification}
    write={(value: Notification) => setCommand(draft.doc, 'notification', value)}
  >
    {#snippet children(value, onvalue)}<Choice label="When to send it" {options} {value} {onvalue} />{/snippet}
  </Reading>
  {#if (notification === 'Complete' || notification === 'Always') && jobs >= MANY_MESSAGES}
    <Notice tone="warning">That is one for each job: {jobs.toLocaleString('en')} e-mails.</Notice>
  {/if}
</CommandField>
{#if notification !== 'Never'}
  <CommandField
    label="E-mail address"
    {id}
    commands={['notify_user']}
    help="Left empty, it goes to your account at the access point (notify_user)."
  >
    <TextInput
      {id}
      inputmode="email"
      spellcheck="false"
      placeholder="you@example.com"
      value={draft.value('notify_user') ?? ''}
      onvalue={(text) => draft.set({ notify_user: text.trim() || undefined })}
    />
  </CommandField>
{/if}
