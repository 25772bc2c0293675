import type { Connection } from '../../core/api/connections.ts';
import { defaultConnectionOf } from '../../core/presets/presets.ts';
import { sameName } from '../../core/text.ts';
import { connection } from './connection.svelte.ts';
import { history } from './history.svelte.ts';
import { recall, remember } from './memory.ts';
import { navigation } from './navigation.svelte.ts';
import { presets } from './site-file.ts';

const usual = defaultConnectionOf(presets)?.name;

/** The three steps above the builder. They stay until the first submission, or until they are hidden. */
class Guide {
  #isHidden: boolean = $state(recall('guideHidden', false));
  /** How many submissions there were when it was last asked for. */
  #submissionsBefore: number = $state(0);

  readonly isShown: boolean = $derived(
    !this.#isHidden && history.total !== undefined && history.total <= this.#submissionsBefore,
  );
  /** The saved connections that came from the site file, its default first. */
  readonly siteConnections: Connection[] = $derived(
    [...new Set([usual ?? '', ...presets.connections.map(({ name }) => name)])].flatMap(
      (name) => connection.all.find((saved) => sameName(saved.name, name)) ?? [],
    ),
  );

  show(): void {
    this.#submissionsBefore = history.total ?? 0;
    this.#setHidden(false);
    navigation.screen = 'builder';
  }

  hide(): void {
    this.#setHidden(true);
  }

  #setHidden(isHidden: boolean): void {
    this.#isHidden = isHidden;
    remember('guideHidden', isHidden);
  }
}

export const guide = new Guide();
