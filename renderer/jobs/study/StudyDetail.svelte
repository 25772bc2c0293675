<script lang="ts">
  import type { Study } from '../../../core/study/study.ts';
  import StudyHeader from '../entries/StudyHeader.svelte';

  let { study }: { study: Study } = $props();
</script>

<StudyHeader {study} />
