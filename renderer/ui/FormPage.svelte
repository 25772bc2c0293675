<!-- @component One scrolling page of fields, under the question that they answer. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { question, children }: { question: string; children: Snippet } = $props();
</script>

<div class="scroller">
  <div class="fields stack">
    <h1>{question}</h1>
    {@render children()}
  </div>
</div>

<style>
  .scroller {
    position: relative;
    height: 100%;
    overflow: hidden auto;
    scrollbar-gutter: stable;
  }
  .fields {
    gap: 20px;
    max-width: 760px;
    padding: 16px 18px 40px;
  }
  h1 {
    margin-bottom: -4px;
  }
</style>
