// The parts of the builder that the first screen does not need.
import type { Component } from 'svelte';

export { assist } from './assist.ts';

export const steps = import.meta.glob<Component>('./*/Step.svelte', { eager: true, import: 'default' });
