<script lang="ts">
  import { actionLine, type Action } from '../../../core/site/routing/actions.ts';
  import { attributeNamed, subjectOf } from '../../../core/site/routing/fields.ts';
  import type { Line } from '../../../core/site/routing/routing.ts';
  import type { Edit } from '../../../core/text.ts';
  import ExpressionInput from '../../builder/machines/ExpressionInput.svelte';
  import MachinePicker from '../../builder/machines/MachinePicker.svelte';
  import { tryEdit } from '../../builder/machines/try-edit.ts';
  import { siteRules } from '../../state/site-rules.svelte.ts';
  import Field from '../../ui/Field.svelte';
  import Notice from '../../ui/Notice.svelte';
  import TextInput from '../../ui/TextInput.svelte';
  import AttributePicker from './AttributePicker.svelte';

  /** `edits` for no line remove the action. */
  let { number, action, edits }: { number: number; action: Action; edits: (...lines: Line[]) => Edit[] } = $props();

  type Setting = { attribute: string; value: string };
  let unwritten: Partial<Setting> = $state.raw({});
  let problem: string | undefined = $state();
  const shown: Setting = $derived({ attribute: '', value: '', ...(action.kind === 'set' && action), ...unwritten });

  function change(part: Partial<Setting>): void {
    unwritten = { ...unwritten, ...part };
    if (!shown.attribute || !shown.value.trim()) return;
    problem = tryEdit(
      () => edits(actionLine({ kind: 'set', attribute: shown.attribute, value: shown.value })),
      siteRules,
    );
    if (!problem) unwritten = {};
  }

  function sendTo(names: string[]): void {
    siteRules.edit(names.length ? edits(actionLine({ kind: 'machines', names: [...new Set(names)] })) : edits());
  }
</script>

{#if action.kind === 'set'}
  <div class="row">
    Set
    <AttributePicker
      label="Attribute of action {number}"
      attribute={shown.attribute}
      offers={({ isFixed }) => !isFixed}
      onvalue={(typed) => change({ attribute: attributeNamed(typed) })}
    />
    to
    <TextInput
      aria-label="Value of action {number}"
      placeholder={subjectOf(shown.attribute)?.perGb ? 'GB' : 'Value'}
      value={shown.value}
      onvalue={(value) => change({ value })}
    />
  </div>
  {#if problem}<div role="alert"><Notice tone="error">{problem}</Notice></div>{/if}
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
      target={siteRules}
      placeholder="Such as TARGET.TotalMemory >= 60000"
      value={action.expression}
      edits={(expression) => edits(actionLine({ kind: 'require', expression }))}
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
