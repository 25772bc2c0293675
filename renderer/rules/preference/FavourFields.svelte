<script lang="ts">
  import type { Favour } from '../../../core/admin/machine-rank.ts';
  import type { JobTrait } from '../../../core/pool/match/try-rank.ts';
  import { readDecimal } from '../../../core/amounts.ts';
  import MachinePicker from '../../builder/machines/MachinePicker.svelte';
  import { attempt } from '../../state/notices.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import Messages from '../../ui/Messages.svelte';
  import NumberInput from '../../ui/NumberInput.svelte';
  import TextInput from '../../ui/TextInput.svelte';

  let { favour, onfavour }: { favour: Favour; onfavour: (favour: Favour) => void } = $props();
  let isPicking = $state(false);

  const { trait, machines } = $derived(favour);
  const setTrait = (changed: JobTrait): void => onfavour({ ...favour, trait: changed });
</script>

{#snippet text(label: string, placeholder: string)}
  <TextInput
    aria-label={label}
    {placeholder}
    style="width: 120px"
    spellcheck="false"
    value={trait.text}
    onvalue={(typed) => setTrait({ ...trait, text: typed.trim() })}
  />
{/snippet}

<Messages>
  <div class="row wrap">
    {#if trait.by === 'word'}
      <strong>If its arguments have the word</strong>
      {@render text('Word', 'imagetool')}
    {:else if trait.by === 'owner'}
      <strong>If its owner is</strong>
      {@render text('Owner', 'user name')}
    {:else}
      <strong>If its tag</strong>
      <TextInput
        aria-label="Tag"
        style="width: 100px"
        spellcheck="false"
        value={trait.attribute}
        onvalue={(typed) => setTrait({ ...trait, attribute: typed.trim().replace(/^\+/, '') })}
      />
      is
      {@render text('Value of the tag', 'bridge')}
    {/if}
    <span class="row">
      give it
      <NumberInput
        label="Points"
        value={favour.points}
        onvalue={(typed) => onfavour({ ...favour, points: readDecimal(typed) })}
      />
      {favour.points === 1 ? 'point' : 'points'}
    </span>
  </div>
</Messages>
{#if trait.by === 'tag' && trait.text}
  <p class="small muted">A job gets this tag from the line <code>+{trait.attribute} = "{trait.text}"</code>.</p>
{/if}
<div class="row wrap options">
  {#if trait.by === 'word'}
    <Checkbox checked={trait.anyCase} onvalue={(anyCase) => attempt(() => setTrait({ ...trait, anyCase }))}>
      In upper or lower case
    </Checkbox>
  {/if}
  {#if !machines.length && !isPicking}
    <Button look="link" small onclick={() => (isPicking = true)}>Only on some machines</Button>
  {/if}
</div>
{#if machines.length || isPicking}
  <div {@attach (picker) => (isPicking ? picker.querySelector('input')?.focus() : undefined)}>
    <MachinePicker
      label="Only on"
      placeholder="Every machine that gets these settings"
      pins={machines.map((name) => ({ name }))}
      onadd={({ name }) => onfavour({ ...favour, machines: [...new Set([...machines, name])] })}
      onremove={(name) => attempt(() => onfavour({ ...favour, machines: machines.filter((each) => each !== name) }))}
    />
  </div>
{/if}

<style>
  .options {
    justify-content: space-between;
  }
  .options:not(:has(*)) {
    display: none;
  }
</style>
