<!-- @component A state, always as an icon and a word. -->
<script lang="ts" module>
  import type { Icon } from './icon.ts';

  export interface StatusLook {
    icon: Icon;
    word: string;
    tone: 'muted' | 'accent' | 'good' | 'warning' | 'danger';
  }
</script>

<script lang="ts">
  let { icon: Glyph, word, tone }: StatusLook = $props();
</script>

<span style:color="var(--{tone})"><Glyph size={14} />{word}</span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 5px;
    vertical-align: top;
    white-space: nowrap;
  }
</style>
