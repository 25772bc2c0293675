import { allRemembered, recall, remember } from '../state/memory.svelte.ts';
import { navigation, type ScreenName } from '../state/navigation.svelte.ts';
import { questions, type Question } from '../state/question.svelte.ts';
import { inTurnWithDialogs } from '../ui/Dialog.svelte';
import type { Document } from './document.svelte.ts';
import { blankJob, JobDocument } from './job.svelte.ts';
import { RulesDocument } from './rules.svelte.ts';
import { emptyOrigin, readDrafts, tabsSchema, type Draft, type Kind, type Origin } from './stored.ts';

/** Each kind of document: its class, the screen that shows it, and what a new one starts from. */
const kinds = {
  job: { Class: JobDocument, screen: 'builder', blank: blankJob },
  rules: { Class: RulesDocument, screen: 'rules', blank: emptyOrigin },
} as const satisfies Record<Kind, { Class: unknown; screen: ScreenName; blank: Origin }>;

const kindOn = (screen: ScreenName): Kind | undefined =>
  (Object.keys(kinds) as Kind[]).find((kind) => kinds[kind].screen === screen);

/** The open documents. One of them is always a job, since the Pool screen and a try of rules are about one. */
class Tabs {
  all: Document[] = $state.raw([]);
  /** Their ids, by when each was last on show, the latest first. */
  #used: string[] = $state.raw([]);

  readonly #byUse: Document[] = $derived([
    ...new Set([...this.#used.flatMap((id) => this.all.find((each) => each.id === id) ?? []), ...this.all]),
  ]);
  /** The job that is on show, or was last. */
  readonly job: JobDocument = $derived(this.#latest('job') as JobDocument);
  /** Undefined on a screen that shows no document. */
  readonly shown: Document | undefined = $derived(this.#latest(kindOn(navigation.screen)));

  constructor() {
    const { order, used } = recall('tabs', tabsSchema, { order: [], used: [] });
    this.all = readDrafts(allRemembered(), order).map(([id, draft]) => new kinds[draft.kind].Class(id, draft));
    this.#used = used;
    for (const draft of this.all) draft.keep();
    this.#provide('job');
    this.#provide(kindOn(navigation.screen));
    $effect.root(() => {
      $effect(() => remember('tabs', { order: this.all.map(({ id }) => id), used: this.#used }));
    });
  }

  /** From now on. The other tabs cost the worker nothing. */
  analyseShownJob(): void {
    $effect.root(() => {
      $effect(() => this.job.analysis.follow());
    });
  }

  at(path: string): Document | undefined {
    return this.all.find((draft) => draft.isAt(path));
  }

  /** A screen of documents shows the one that it showed last, or a new one. */
  showScreen(screen: ScreenName): void {
    const draft = this.#provide(kindOn(screen));
    if (draft) this.show(draft);
    else navigation.screen = screen;
  }

  show(draft: Document): void {
    if (draft.isClosed) return;
    this.#used = [draft.id, ...this.#used.filter((id) => id !== draft.id)];
    navigation.screen = kinds[draft.kind].screen;
  }

  /** The tab so many places from the one on show, round the ends. */
  showNext(step: number): void {
    this.show(this.all.at((this.all.indexOf(this.shown!) + step) % this.all.length)!);
  }

  /** Shows a new tab. A text takes the place of a blank tab that was never touched, or of the one that it `replaces`. */
  add(kind: Kind, origin?: Origin, replaces: Document | undefined = origin && this.#untouched(kind)): void {
    const draft = this.#make(kind, origin, replaces);
    // Only this can fail, and then the tabs stay as they were.
    void draft.model.view;
    draft.keep();
    this.all = replaces ? this.all.with(this.all.indexOf(replaces), draft) : [...this.all, draft];
    this.show(draft);
    if (replaces) this.remove(replaces);
  }

  move(draft: Document, place: number): void {
    this.all = this.all.filter((other) => other !== draft).toSpliced(Math.max(place, 0), 0, draft);
  }

  /** Without asking. The tab that was on show before it takes its place. */
  remove(draft: Document): void {
    const wasShown = draft === this.shown;
    this.all = this.all.filter((other) => other !== draft);
    this.#used = this.#used.filter((id) => id !== draft.id);
    this.#provide('job');
    if (wasShown) this.show(this.#byUse[0]!);
    draft.close();
  }

  /** A question about a document is asked in front of it, and never over another's dialog. Undefined is Cancel. */
  ask<const Answer extends string>(draft: Document, question: Question<Answer>): Promise<Answer | undefined> {
    return inTurnWithDialogs(async () => {
      if (draft.isClosed) return undefined;
      if (this.shown) this.show(draft);
      return questions.ask(question);
    });
  }

  #latest(kind: Kind | undefined): Document | undefined {
    return this.#byUse.find((draft) => draft.kind === kind);
  }

  #untouched(kind: Kind): Document | undefined {
    const draft = this.#latest(kind);
    const isBlank = draft && !draft.path && draft.text === kinds[kind].blank.text;
    return isBlank && !draft.model.canUndo && !draft.model.canRedo && !draft.isUnsaved ? draft : undefined;
  }

  #provide(kind: Kind | undefined): Document | undefined {
    if (kind && !this.#latest(kind)) {
      const draft = this.#make(kind);
      draft.keep();
      this.all = [...this.all, draft];
    }
    return this.#latest(kind);
  }

  #make(kind: Kind, origin: Origin = kinds[kind].blank, replaces?: Document): Document {
    const untitled = this.all.filter((other) => other.kind === kind && !other.path && other !== replaces);
    let number = 1;
    while (untitled.some((other) => other.number === number)) number++;
    const draft: Draft = { kind, origin, text: origin.text, number };
    return new kinds[kind].Class(crypto.randomUUID(), draft);
  }
}

export const tabs = new Tabs();
