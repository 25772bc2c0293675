// The parts of the builder that the first screen does not need.
import type { Component } from 'svelte';

export { assist } from './assist.ts';
export { default as Decks } from './decks/Decks.svelte';
export { default as Scripts } from './program/Scripts.svelte';

export const steps = import.meta.glob<Component>('./*/Step.svelte', { eager: true, import: 'default' });
