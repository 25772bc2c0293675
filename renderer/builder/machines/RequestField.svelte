<script lang="ts">
  import { FIRST_MEMORY } from '../../../core/builders/policy/limits.ts';
  import {
    isSize,
    readRequest,
    setRequest,
    units,
    type Resource,
    type Unit,
  } from '../../../core/builders/resources.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../CommandField.svelte';
  import ColumnMenu from '../fields/ColumnMenu.svelte';
  import { tryEdit } from './try-edit.ts';

  interface Props {
    label: string;
    resource: Resource;
    placeholder: string;
  }

  let { label, resource, placeholder }: Props = $props();
  const id = $props.id();

  let lastUnit: Unit = $state('GB');
  /** An amount that is kept in MB may read back in another unit, which must not change under the user's fingers. */
  let typingIn: Unit | undefined = $state();
  let valuesAtFocus: Record<string, string | undefined> = {};
  let refused: { text: string; problem: string; over: string } | undefined = $state.raw();

  const commands = $derived(resource === 'request_memory' ? [resource, FIRST_MEMORY] : [resource]);
  const request = $derived(readRequest(draft.doc, resource));
  const unit = $derived(typingIn ?? request.unit ?? lastUnit);
  const mistake = $derived(refused?.over === request.text ? refused : undefined);
  const unitOptions = $derived(
    units
      .filter((each) => each === unit || each === 'MB' || each === 'GB')
      .map((each) => ({ value: each, label: each })),
  );

  function write(text: string, inUnit: Unit): void {
    lastUnit = inUnit;
    const problem = tryEdit(() => setRequest(draft.doc, resource, text, inUnit));
    // "1,024" was "1,02" a keystroke ago, and that must not stay in the file.
    if (problem) draft.set(valuesAtFocus);
    refused = problem ? { text, problem, over: request.text } : undefined;
  }
</script>

<CommandField {label} {id} {commands}>
  <div
    class="row"
    onfocusin={() => (valuesAtFocus = Object.fromEntries(commands.map((name) => [name, draft.value(name)])))}
  >
    <TextInput
      {id}
      {placeholder}
      inputmode="decimal"
      spellcheck="false"
      mono={request.isExpression}
      aria-invalid={mistake !== undefined}
      value={mistake?.text ?? request.text}
      onvalue={(text) => {
        typingIn = /[a-z]/i.test(text) ? undefined : unit;
        write(text, unit);
      }}
      onblur={() => (typingIn = undefined)}
    />
    {#if isSize(resource) && !request.isExpression}
      <Select
        aria-label="{label} unit"
        value={unit}
        options={unitOptions}
        onvalue={(next) => write(request.text, next)}
      />
    {/if}
    <ColumnMenu field={label} onmacro={(macro) => write(macro, unit)} />
  </div>
  {#if mistake}<div role="alert"><Notice tone="error">{mistake.problem}</Notice></div>{/if}
</CommandField>

<style>
  .row :global(select) {
    flex: none;
  }
</style>
