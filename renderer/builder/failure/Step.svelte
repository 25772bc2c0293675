<script lang="ts">
  import { readAvoid } from '../../../core/builders/avoid.ts';
  import { draft } from '../../state/draft.svelte.ts';
  import Reach from '../Reach.svelte';
  import Avoid from './Avoid.svelte';
  import Email from './Email.svelte';
  import Rules from './Rules.svelte';
  import Success from './Success.svelte';
  import WhatHappens from './WhatHappens.svelte';
</script>

<Rules />
<Avoid />
{#if readAvoid(draft.doc)}<Reach commands={['requirements']} />{/if}
<Success />
<WhatHappens />
<Email />
