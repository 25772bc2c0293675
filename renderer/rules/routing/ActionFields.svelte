<script lang="ts">
  import { actionLine, actionOf, type Action } from '../../../core/admin/routing/actions.ts';
  import { subjectOf } from '../../../core/admin/routing/conditions.ts';
  import type { Line } from '../../../core/admin/routing/routing.ts';
  import type { Edit } from '../../../core/text.ts';
  import { refuseText } from '../../../core/amounts.ts';
  import ExpressionInput from '../../builder/fields/ExpressionInput.svelte';
  import MachinePicker from '../../builder/machines/MachinePicker.svelte';
  import { useRules } from '../../documents/rules.svelte.ts';
  import Field from '../../ui/Field.svelte';
  import { RowEntry } from '../../ui/row-entry.svelte.ts';
  import TextInput from '../../ui/TextInput.svelte';
  import AttributePicker from './AttributePicker.svelte';

  /** `edits` for no line remove the action. */
  let { number, action, edits }: { number: number; action: Action; edits: (...lines: Line[]) => Edit[] } = $props();

  const siteRules = useRules();
  const written = $derived({ attribute: '', value: '', ...(action.kind === 'set' && action) });
  const entry = new RowEntry(
    () => written,
    ({ attribute, value }) => {
      if (!attribute || (!written.attribute && !value.trim())) return false;
      const line = actionLine({ kind: 'set', attribute, value });
      if (actionOf(line).kind !== 'set') refuseText('This field can’t hold that. Write the line in the text instead.');
      siteRules.edit(edits(line));
      return true;
    },
  );
  const shown = $derived(entry.shown);

  function sendTo(names: string[]): void {
    siteRules.edit(names.length ? edits(actionLine({ kind: 'machines', names: [...new Set(names)] })) : edits());
  }
</script>

{#if action.kind === 'set'}
  <div class="row" role="presentation" onkeydown={entry.onkeydown}>
    Set
    <AttributePicker
      label="Attribute of action {number}"
      attribute={shown.attribute}
      offers={({ isFixed }) => !isFixed}
      problem={shown.value.trim() && !shown.attribute ? 'Pick the attribute that this value is for.' : undefined}
      onvalue={(attribute) => entry.choose({ attribute })}
    />
    to
    <TextInput
      aria-label="Value of action {number}"
      placeholder={subjectOf(shown.attribute)?.perGb ? 'GB' : 'Value'}
      value={shown.value}
      problem={entry.problem}
      onvalue={(value) => entry.type({ value })}
    />
  </div>
{:else if action.kind === 'machines'}
  {const names = $derived(action.names)}
  <MachinePicker
    label="Send it to one of these machines"
    placeholder="Search the pool"
    pins={names.map((name) => ({ name }))}
    onadd={({ name }) => sendTo([...names, name])}
    onremove={(name) => sendTo(names.filter((each) => each !== name))}
  />
{:else if action.kind === 'require'}
  <Field label="Send it to machines where">
    <ExpressionInput
      label="Expression of action {number}"
      placeholder="Such as TARGET.TotalMemory >= 60000"
      value={action.expression}
      onvalue={(expression) => siteRules.edit(edits(actionLine({ kind: 'require', expression })))}
    />
  </Field>
{:else}
  <code title="Change this line in the text">{action.text}</code>
{/if}

<style>
  code {
    padding-block: 6px;
    overflow-wrap: anywhere;
  }
</style>
