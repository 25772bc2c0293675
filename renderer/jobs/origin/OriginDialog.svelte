<!-- @component Says where the files that were dropped on the window came from, one at a time. -->
<script lang="ts">
  import { identityInWords } from '../../../core/study/origin.ts';
  import { basename } from '../../../core/submit/paths.ts';
  import { computer } from '../../state/computer.ts';
  import { dropped } from '../../state/dropped.svelte.ts';
  import { history } from '../../state/history.svelte.ts';
  import { navigation } from '../../state/navigation.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import Origins from './Origins.svelte';

  let chosen: string | undefined = $state();
  const file = $derived(dropped.files.find(({ path }) => path === chosen) ?? dropped.files[0]);
  const close = (): void => void (dropped.files = []);

  function listNamesakes(name: string): void {
    close();
    navigation.screen = 'jobs';
    void history.find(name);
  }
</script>

{#if file}
  {const { path, identity } = $derived(file)}
  {const name = $derived(basename(path, computer.platform))}
  {const { itself, identical, edited } = $derived(identity.counts)}
  <Dialog
    title="Where “{name}” came from"
    wide={identity.total > 0 || dropped.files.length > 1}
    oncancel={close}
    onsubmit={close}
  >
    {#if dropped.files.length > 1}
      {const options = $derived(dropped.files.map((each) => ({ value: each.path, label: each.path })))}
      <Select aria-label="Dropped file" value={path} {options} onvalue={(value) => (chosen = value)} />
    {/if}
    <Notice tone={itself ? 'good' : identical && !edited ? 'info' : 'warning'}>
      {identityInWords(name, identity)}
      {#snippet actions()}
        {#if identity.namesakes}<Button small onclick={() => listNamesakes(name)}>List those of its name</Button>{/if}
      {/snippet}
    </Notice>
    {#if identity.total}
      {#key path}<Origins sought={{ path }} total={identity.total} onleave={close} />{/key}
    {:else if navigation.screen === 'builder'}
      <p class="muted">To use it in the job, drop it on the program, the inputs or the table of runs.</p>
    {/if}
    {#snippet actions()}<Button look="primary" type="submit" autofocus>Close</Button>{/snippet}
  </Dialog>
{/if}
