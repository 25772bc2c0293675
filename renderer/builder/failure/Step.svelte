<script lang="ts">
  import Avoid from './Avoid.svelte';
  import Email from './Email.svelte';
  import Rules from './Rules.svelte';
  import Success from './Success.svelte';
  import WhatHappens from './WhatHappens.svelte';
</script>

<Rules />
<Avoid />
<Success />
<WhatHappens />
<Email />
