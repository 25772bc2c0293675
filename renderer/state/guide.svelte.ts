import * as v from 'valibot';
import type { Connection } from '../../core/connection.ts';
import { defaultConnectionOf } from '../../core/presets/presets.ts';
import { connection } from './connection.svelte.ts';
import { history } from './history.svelte.ts';
import { Kept } from './memory.svelte.ts';
import { navigation } from './navigation.svelte.ts';
import { presets } from './site-file.ts';

const usual = defaultConnectionOf(presets)?.name;

/** The three steps above the builder. They stay until the first submission, or until they are hidden. */
class Guide {
  readonly #isHidden = new Kept('guideHidden', v.boolean(), false);
  /** How many submissions there were when it was last asked for. */
  #submissionsBefore: number = $state(0);

  readonly isShown: boolean = $derived(
    !this.#isHidden.value && history.total !== undefined && history.total <= this.#submissionsBefore,
  );
  /** The saved connections that came from the site file, its default first. */
  readonly siteConnections: Connection[] = $derived(
    [...new Set([usual ?? '', ...presets.connections.map(({ name }) => name)])].flatMap(
      (name) => connection.all.find((saved) => saved.siteName === name) ?? [],
    ),
  );

  show(): void {
    this.#submissionsBefore = history.total ?? 0;
    this.#isHidden.value = false;
    navigation.screen = 'builder';
  }

  hide(): void {
    this.#isHidden.value = true;
  }
}

export const guide = new Guide();
