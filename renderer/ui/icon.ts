import type { Component } from 'svelte';

/** Import each icon by itself (`@lucide/svelte/icons/plus`): the package's index takes seconds to bundle. */
export type Icon = Component<{ size?: number; x?: number; y?: number }>;
