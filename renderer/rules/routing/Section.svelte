<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { tick } from 'svelte';
  import { moved, newRoute, withMode, type Flaw, type Mode } from '../../../core/admin/routing/routing.ts';
  import { useRules } from '../../documents/rules.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Choice from '../../ui/Choice.svelte';
  import KeptPage from '../../ui/KeptPage.svelte';
  import Notice from '../../ui/Notice.svelte';
  import RouteFields from './RouteFields.svelte';
  import RouteHeading from './RouteHeading.svelte';
  import { provideRouting, RoutingForm } from './routing.svelte.ts';

  const siteRules = useRules();
  const routing = provideRouting(new RoutingForm());
  const modes = [
    { value: 'first', label: 'First match wins' },
    { value: 'all', label: 'All that match' },
  ] as const;
  const modeHelp = {
    first: 'A job gets the first rule that it meets, and no other.',
    all: 'A job gets every rule that it meets, in order. Each rule sees what the ones above it changed.',
  };
  const flawWords: Record<Flaw, string> = {
    negated:
      'Each rule skips the jobs of earlier rules by repeating their conditions. That fails if a job lacks an attribute, or a rule changes one that a later rule tests.',
    'undefined-marker': 'A rule checks whether an earlier one took the job, in a way that fails when none did.',
    'late-materialization':
      'If a submission queues its jobs a few at a time (max_idle, max_materialize), these rules give them all what the first job gets.',
  };

  /** A text without rules can't hold the choice. */
  let modeOfEmpty: Mode = $state('first');
  let opened: number | undefined = $state();
  let drag: { from: number; to: number } | undefined = $state();
  let announcement = $state('');
  let list: HTMLElement | undefined = $state();

  const { routes, flaws } = $derived(routing.current);
  const mode = $derived(routes.length ? routing.current.mode : modeOfEmpty);

  $effect(() => {
    const range = opened === undefined ? undefined : routes[opened]?.range;
    siteRules.lit = range ? [range] : [];
    return () => (siteRules.lit = []);
  });

  async function focus(index: number, selector: string): Promise<void> {
    await tick();
    list?.children[index]?.querySelector<HTMLElement>(selector)?.focus();
  }

  function setMode(chosen: Mode): void {
    modeOfEmpty = chosen;
    if (routes.length) routing.write(withMode(routing.current, chosen));
  }

  function add(): void {
    const wanted = { ...routing.current, mode };
    opened = routes.length;
    routing.write({ ...wanted, routes: [...routes, newRoute(siteRules.settings, wanted, siteRules.taken)] });
    void focus(opened, 'input');
  }

  function remove(index: number): void {
    modeOfEmpty = mode;
    opened = undefined;
    routing.setRoutes(routes.toSpliced(index, 1));
    void focus(Math.min(index, routes.length - 1), '[aria-expanded]');
  }

  function move(from: number, to: number): void {
    if (from === to || !(to in routes)) return;
    announcement = `${routes[from]!.name} is now rule ${to + 1} of ${routes.length}.`;
    if (opened !== undefined) opened = moved([...routes.keys()], from, to).indexOf(opened);
    routing.setRoutes(moved(routes, from, to));
    void focus(to, '[draggable]');
  }

  function onkeydown(event: KeyboardEvent, index: number): void {
    const target = event.target as HTMLElement;
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || !(target.draggable || (event.altKey && target.matches('button')))) return;
    event.preventDefault();
    move(index, index + step);
  }

  function ondragover(event: DragEvent, index: number): void {
    if (!drag) return;
    event.preventDefault();
    drag.to = index;
  }
</script>

{#if !siteRules.text.trim()}
  <Notice>
    This screen is for a pool’s administrator. It writes settings to install, and never changes the pool. To choose
    machines for your own job, use Build.
  </Notice>
{/if}

<div class="stack">
  <Choice label="How rules combine" segmented value={mode} options={modes} onvalue={setMode} />
  <p class="small muted">{modeHelp[mode]}</p>
</div>

{#if flaws.length}
  <Notice tone="warning">
    {flaws.map((flaw) => flawWords[flaw]).join(' ')}
    {#snippet actions()}
      <Button small onclick={() => routing.write(routing.current, { repair: true })}>Rewrite them safely</Button>
    {/snippet}
  </Notice>
{/if}

<div class="stack">
  <ol class="plain-list stack" aria-label="Rules" bind:this={list} hidden={!routes.length}>
    {#each routes as route, index (index)}
      {const side = $derived(drag?.to === index ? Math.sign(index - drag.from) : 0)}
      <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
      <li
        class={['card', 'stack', { above: side < 0, below: side > 0, dragged: drag?.from === index }]}
        aria-label={route.name}
        onkeydown={(event) => onkeydown(event, index)}
        ondragover={(event) => ondragover(event, index)}
        ondragend={() => (drag = undefined)}
        ondrop={() => drag && move(drag.from, index)}
      >
        <RouteHeading
          {index}
          isOpen={opened === index}
          ontoggle={() => (opened = opened === index ? undefined : index)}
          ondrag={() => (drag = { from: index, to: index })}
          onremove={() => remove(index)}
        />
        {#if !route.locked}
          <KeptPage name={route.name} isShown={opened === index} onshow={() => (opened = index)}>
            <RouteFields {index} {route} />
          </KeptPage>
        {/if}
      </li>
    {/each}
  </ol>
  {#if !routes.length}
    <p class="muted">
      A rule changes a job as it is submitted. For example: a job with under 4 cores goes to the workstations;
      otherwise, one with under 8 GB gets a lower priority.
    </p>
  {/if}
  <div class="row wrap">
    <Button icon={Plus} look={routes.length ? 'plain' : 'primary'} onclick={add}>Add a rule</Button>
    {#if routes.length}<Button look="link" onclick={() => (siteRules.page = 'try')}>Try them on jobs</Button>{/if}
  </div>
  <p class="visually-hidden" role="status">{announcement}</p>
</div>

<style>
  li {
    padding: 6px;
  }
  .dragged {
    opacity: 0.5;
  }
  .above {
    box-shadow: 0 -5px 0 -1px var(--accent);
  }
  .below {
    box-shadow: 0 5px 0 -1px var(--accent);
  }
</style>
