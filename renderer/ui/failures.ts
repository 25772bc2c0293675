import { createContext } from 'svelte';

/** How a control does work that may fail. The application provides it, and tells the user of a failure. */
export const [useAttempt, provideAttempt] = createContext<(work: () => unknown) => Promise<unknown>>();
