<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { actionOf, type Action } from '../../../core/admin/routing/actions.ts';
  import { clausesOf } from '../../../core/admin/routing/clauses.ts';
  import { checkedExpression, jobTestOf } from '../../../core/admin/routing/conditions.ts';
  import { checkedName, type Line, type Route } from '../../../core/admin/routing/routing.ts';
  import type { Edit } from '../../../core/text.ts';
  import ExpressionInput from '../../builder/fields/ExpressionInput.svelte';
  import { useRules } from '../../documents/rules.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Field from '../../ui/Field.svelte';
  import ActionFields from './ActionFields.svelte';
  import ConditionFields from './ConditionFields.svelte';
  import PartList from '../../ui/PartList.svelte';
  import { useRouting } from './routing.svelte.ts';

  let { index, route }: { index: number; route: Route } = $props();

  const routing = useRouting();
  const siteRules = useRules();
  const blankActions: Record<string, Action> = {
    set: { kind: 'set', attribute: '', value: '' },
    machines: { kind: 'machines', names: [] },
    require: { kind: 'require', expression: '' },
  };
  const lines = $derived(route.lines.filter(({ verb }) => verb !== 'comment'));
  /** Taking one line out of an `if` could leave the rest unreadable. */
  const hasBranches = $derived(lines.some(({ verb }) => verb === 'if'));

  function setClauses(place: number, ...clauses: string[]): Edit[] {
    return routing.editsFor(index, { clauses: route.clauses.toSpliced(place, 1, ...clauses) });
  }

  function setLine(place: number, ...changed: Line[]): Edit[] {
    const ending = route.lines.findIndex(({ verb }) => verb === 'TRANSFORM');
    const old = lines[place];
    const at = old ? route.lines.indexOf(old) : ending < 0 ? route.lines.length : ending;
    return routing.editsFor(index, { lines: route.lines.toSpliced(at, old ? 1 : 0, ...changed) });
  }

  function rename(typed: string): Edit[] {
    return routing.editsFor(index, { name: checkedName(siteRules.settings, routing.current, route, typed) });
  }
</script>

<div class="fields stack">
  <Field label="Name">
    <ExpressionInput label="Name of the rule" value={route.name} onvalue={(typed) => siteRules.edit(rename(typed))} />
  </Field>

  <Field label="If the job meets all of these">
    <PartList noun="condition" count={route.clauses.length} onremove={(place) => siteRules.edit(setClauses(place))}>
      {#snippet part(place, adding)}
        {const clause = $derived(route.clauses[place])}
        {const condition = $derived(clause === undefined ? undefined : jobTestOf(clause))}
        {#if condition || adding === 'fields'}
          <ConditionFields number={place + 1} {condition} edits={(text) => setClauses(place, text)} />
        {:else}
          <ExpressionInput
            label="Expression of condition {place + 1}"
            placeholder="Such as RequestCpus > 8 || RequestMemory > 32768"
            value={clause ?? ''}
            onvalue={(text) => siteRules.edit(setClauses(place, ...clausesOf(checkedExpression(text))))}
          />
        {/if}
      {/snippet}
      {#snippet buttons(add)}
        <Button small icon={Plus} onclick={() => add('fields')}>Add a condition</Button>
        <Button small look="link" onclick={() => add('expression')}>Write an expression</Button>
      {/snippet}
    </PartList>
  </Field>

  <Field label="Then" help={hasBranches ? 'It has branches of its own, so change it in the text.' : undefined}>
    {#if hasBranches}
      <pre>{lines.map(({ text }) => text).join('\n')}</pre>
    {:else}
      <PartList noun="action" count={lines.length} onremove={(place) => siteRules.edit(setLine(place))}>
        {#snippet part(place, adding)}
          {const line = $derived(lines[place])}
          <ActionFields
            number={place + 1}
            action={line ? actionOf(line) : blankActions[adding!]!}
            edits={(...changed) => setLine(place, ...changed)}
          />
        {/snippet}
        {#snippet buttons(add)}
          <Button small icon={Plus} onclick={() => add('set')}>Set an attribute</Button>
          <Button small icon={Plus} onclick={() => add('machines')}>Send to machines</Button>
          <Button small look="link" onclick={() => add('require')}>Describe the machines</Button>
        {/snippet}
      </PartList>
    {/if}
  </Field>

  {#if routing.current.mode === 'first' && !(route.yields && route.claims)}
    <div>
      <Button small onclick={() => siteRules.edit(routing.editsFor(index, { yields: true, claims: true }))}>
        Make it part of "first match wins"
      </Button>
    </div>
  {/if}
</div>

<style>
  .fields {
    gap: 14px;
    padding: 10px 8px 8px;
    border-top: 1px solid var(--line);
  }
  pre {
    overflow-x: auto;
  }
</style>
