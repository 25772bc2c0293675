import { history } from '../../state/history.svelte.ts';

const moves = $derived(history.rows.map(({ file, setAside, unfetched }) => `${file} ${setAside && unfetched}`).join());

/** Read it in an effect that must run again when another submission may have moved a run's files. */
export const filesMoved = (): string => moves;
