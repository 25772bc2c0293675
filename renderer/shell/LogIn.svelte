<!-- @component The first login to one of the site's connections, for which only the user's name is unknown. -->
<script lang="ts">
  import { toFailure, type Failure } from '../../core/errors.ts';
  import { addressInWords } from '../../core/connection.ts';
  import { perch } from '../state/bridge.ts';
  import { connection } from '../state/connection.svelte.ts';
  import { guide } from '../state/guide.svelte.ts';
  import { presets } from '../state/site-file.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import FailureNotice from '../ui/FailureNotice.svelte';
  import Field from '../ui/Field.svelte';
  import Notice from '../ui/Notice.svelte';
  import TextInput from '../ui/TextInput.svelte';

  let { onconnected, oncancel }: { onconnected: (name: string) => void; oncancel: () => void } = $props();

  const id = $props.id();
  const options = guide.siteConnections.map((each) => ({
    value: each.name,
    label: each.name,
    hint: each.kind === 'ssh' ? addressInWords(each) : 'HTCondor on this computer',
  }));
  let name = $state(options[0]!.value);
  let typedUser: string | undefined = $state();
  let isBusy = $state(false);
  let failure: Failure | undefined = $state.raw();
  let isOpen = true;
  const chosen = $derived(guide.siteConnections.find((each) => each.name === name)!);
  const user = $derived(typedUser ?? (chosen.kind === 'ssh' ? chosen.user : ''));

  async function logIn(): Promise<void> {
    if (isBusy) return;
    const target = chosen;
    isBusy = true;
    failure = undefined;
    try {
      if (target.kind === 'ssh' && user !== target.user) await connection.save({ ...target, user }, target.name);
      await perch.connect(target.name);
      if (isOpen) onconnected(target.name);
    } catch (error) {
      failure = toFailure(error);
    }
    isBusy = false;
  }

  function cancel(): void {
    isOpen = false;
    oncancel();
  }
</script>

<Dialog title="Log in to {options.length > 1 ? (presets.name ?? 'a pool') : name}" oncancel={cancel} onsubmit={logIn}>
  {#if options.length > 1}
    <Choice label="Connection" {options} value={name} onvalue={(next) => (name = next)} />
  {/if}
  {#if chosen.kind === 'ssh'}
    <Field label="User name" {id} help="Your account on {chosen.host}. If it needs a password, Perch asks next.">
      <TextInput
        {id}
        required
        pattern=".*\S.*"
        spellcheck="false"
        value={user}
        onvalue={(text) => (typedUser = text)}
        onfocus={({ currentTarget }) => currentTarget.select()}
      />
    </Field>
  {:else}
    <p>This uses HTCondor on this computer, under your own account.</p>
  {/if}
  {#if isBusy}<div role="status"><Notice>Logging in…</Notice></div>{/if}
  <FailureNotice {failure} />
  {#snippet actions()}
    <Button look="primary" type="submit" aria-disabled={isBusy}>Log in</Button>
    <Button onclick={cancel}>Cancel</Button>
  {/snippet}
</Dialog>
