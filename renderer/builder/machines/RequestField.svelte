<script lang="ts">
  import { FIRST_MEMORY } from '../../../core/forms/failure/limits.ts';
  import { isSize, readRequest, setRequest, type Resource } from '../../../core/forms/machines/resources.ts';
  import { sizeUnitOf, sizeUnits, type SizeUnit } from '../../../core/amounts.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import { attempt } from '../../state/notices.svelte.ts';
  import { FieldScope, steady } from '../../ui/field-scope.svelte.ts';
  import Select from '../../ui/Select.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import CommandField from '../fields/CommandField.svelte';
  import ColumnMenu from '../fields/ColumnMenu.svelte';

  interface Props {
    label: string;
    resource: Resource;
    placeholder: string;
  }

  let { label, resource, placeholder }: Props = $props();
  const draft = useJob();
  const id = $props.id();

  let lastUnit: SizeUnit = $state('GB');

  const commands = $derived(resource === 'request_memory' ? [resource, FIRST_MEMORY] : [resource]);
  const request = $derived(readRequest(draft.doc, resource));
  // An amount that is kept in MB may read back in another unit, which must not change under the user's fingers.
  const unit = steady(() => request.unit ?? lastUnit);
  const scope = new FieldScope();
  const typed = $derived(scope.fields[0]?.typed);
  const shownUnit = $derived(sizeUnitOf(/\d\s*([kmgt])i?b?\s*$/i.exec(typed ?? '')?.[1]) ?? unit.value);
  const unitOptions = $derived(
    sizeUnits
      .filter((each) => each === shownUnit || each === 'MB' || each === 'GB')
      .map((each) => ({ value: each, label: each })),
  );

  function write(text: string, inUnit: SizeUnit = unit.value): void {
    draft.edit(setRequest(draft.doc, resource, text, inUnit));
    lastUnit = inUnit;
  }
</script>

<CommandField {label} {id} {commands}>
  <div class="row">
    <TextInput {id} {placeholder} spellcheck="false" mono={request.isExpression} value={request.text} onvalue={write} />
    {#if isSize(resource) && !request.isExpression}
      <Select
        aria-label="{label} unit"
        value={shownUnit}
        options={unitOptions}
        onvalue={(next) => attempt(() => write(typed ?? request.text, next))}
      />
    {/if}
    <ColumnMenu field={label} onmacro={(macro) => attempt(() => write(macro))} />
  </div>
</CommandField>

<style>
  .row :global(select) {
    flex: none;
  }
</style>
