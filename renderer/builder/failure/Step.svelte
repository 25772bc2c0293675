<script lang="ts">
  import { readAvoid } from '../../../core/forms/machines/insist.ts';
  import { useJob } from '../../documents/job.svelte.ts';
  import Reach from '../fields/Reach.svelte';
  import Avoid from './Avoid.svelte';
  import Email from './Email.svelte';
  import Rules from './Rules.svelte';
  import Success from './Success.svelte';
  import WhatHappens from './WhatHappens.svelte';

  const draft = useJob();
</script>

<Rules />
<Avoid />
{#if readAvoid(draft.doc)}<Reach commands={['requirements']} />{/if}
<Success />
<WhatHappens />
<Email />
