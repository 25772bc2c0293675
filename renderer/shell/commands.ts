import { menus, type MenuCommand } from '../../core/api/menu.ts';
import type { Document } from '../documents/document.svelte.ts';
import { chooseAndOpen, close, closeAll, save, saveAs } from '../documents/files.ts';
import type { JobDocument } from '../documents/job.svelte.ts';
import { tabs } from '../documents/tabs.svelte.ts';
import { analyst } from '../state/analyst.svelte.ts';
import { connection } from '../state/connection.svelte.ts';
import { history } from '../state/history.svelte.ts';
import { navigation } from '../state/navigation.svelte.ts';
import { attempt, notices } from '../state/notices.svelte.ts';
import { poolFile } from '../state/pool-file.svelte.ts';
import { isDialogOpen } from '../ui/Dialog.svelte';
import { fieldInUse } from '../ui/field-scope.svelte.ts';

function nextPane(backwards: boolean = false): void {
  const panes = [...document.querySelectorAll<HTMLElement>('[data-pane]')].filter((pane) => pane.checkVisibility());
  const present = panes.findLastIndex((pane) => pane.contains(document.activeElement));
  const pane = panes.at((present + (backwards ? -1 : 1)) % panes.length);
  const first = ['[aria-current]', '.cm-content', '[tabindex="0"], input, textarea, select, button:enabled']
    .map((selector) => pane?.querySelector<HTMLElement>(selector))
    .find(Boolean);
  first?.focus();
}

const moveTab = (draft: Document, step: number): void => tabs.move(draft, tabs.all.indexOf(draft) + step);

/** These act on a tab, and so only while one is on show. Elsewhere Undo belongs to the box that is being typed in. */
const tabActions = {
  save,
  saveAs: (draft) => saveAs(draft),
  async saveTemplate(draft) {
    if (draft !== tabs.job) notices.show('A template is a job. Go to Build to save yours as one.', 'info');
    else if (await draft.isWritten('saved')) navigation.dialog = 'saveTemplate';
  },
  // The first screen does without it.
  submit: async (draft) => (await import('../documents/submit.ts')).submit(draft as JobDocument),
  submitAll: async (draft) => (await import('../documents/submit.ts')).submit(draft as JobDocument, { cases: 'all' }),
  closeTab: close,
  closeOtherTabs: (draft) => closeAll(tabs.all.filter((other) => other !== draft)).then(() => tabs.show(draft)),
  undo: ({ model }) => model.undo(),
  redo: ({ model }) => model.redo(),
  copyFile: async (draft) => (await draft.isWritten('copied')) && draft.copyToClipboard(),
  nextTab: () => tabs.showNext(1),
  previousTab: () => tabs.showNext(-1),
  moveTabRight: (draft) => moveTab(draft, 1),
  moveTabLeft: (draft) => moveTab(draft, -1),
} satisfies Partial<Record<MenuCommand, (draft: Document) => unknown>>;

const actions: Record<MenuCommand, (draft: Document) => unknown> = {
  ...tabActions,
  new: () => tabs.add('job'),
  newFromTemplate: () => (navigation.dialog = 'chooseTemplate'),
  open: chooseAndOpen,
  async exportStudy() {
    const listed = navigation.screen === 'jobs' ? history.study?.file : undefined;
    const draft = listed ? tabs.at(listed) : tabs.job;
    // What is exported is what is saved.
    if (draft && (!draft.path || draft.isChanged) && !(await save(draft))) return;
    navigation.exporting = draft?.path ?? listed;
  },
  async openPoolFile() {
    if (await poolFile.choose()) navigation.screen = 'pool';
  },
  find() {
    if (tabs.shown) tabs.shown.model.find();
    else document.querySelector<HTMLElement>('main input[type=search]')?.focus();
  },
  showBuilder: () => tabs.showScreen('builder'),
  showJobs: () => tabs.showScreen('jobs'),
  showPool: () => tabs.showScreen('pool'),
  showRules: () => tabs.showScreen('rules'),
  showSettings: () => tabs.showScreen('settings'),
  async refresh() {
    analyst.lookAtDiskAgain();
    await Promise.all([
      history.reload(),
      poolFile.current ? poolFile.open(poolFile.current.path) : connection.refresh(),
    ]);
  },
  nextPane: () => nextPane(),
  help: () => (navigation.dialog = 'help'),
};

function isAvailable(command: MenuCommand): boolean {
  if (isDialogOpen()) return false;
  if (command === 'submit' || command === 'submitAll') return tabs.shown === tabs.job;
  if (command === 'exportStudy') return navigation.screen === 'jobs' ? !!history.study : tabs.shown === tabs.job;
  return tabs.shown !== undefined || !(command in tabActions);
}

export function carryOut(command: MenuCommand): void {
  if (!isAvailable(command)) return;
  const field = fieldInUse();
  // Text that the file never got is the latest thing to undo.
  if (command === 'undo' && field?.isUnwritten) return void field.drop();
  // Some fields write their text only when they are left, and a shortcut does not leave them.
  field?.commit();
  void attempt(() => actions[command](tabs.shown ?? tabs.job));
}

const commandsByKeys = new Map<string, MenuCommand>([
  ...Object.values(menus).flatMap((items) => items.map(({ keys, command }) => [keys.toLowerCase(), command] as const)),
  ['ctrl+shift+z', 'redo'],
  ['ctrl+t', 'new'],
  ['ctrl+f4', 'closeTab'],
  ['ctrl+pagedown', 'nextTab'],
  ['ctrl+pageup', 'previousTab'],
]);

/** Keys that are held down do these once. */
const unrepeated: MenuCommand[] = ['submit', 'submitAll', 'new', 'closeTab'];

export function handleShortcut(event: KeyboardEvent): void {
  if (event.altKey) return;
  const keys = `${event.ctrlKey || event.metaKey ? 'ctrl+' : ''}${event.shiftKey ? 'shift+' : ''}${event.key}`;
  if (keys === 'shift+F6') return nextPane(true);
  const command = commandsByKeys.get(keys.toLowerCase());
  if (!command || !isAvailable(command)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!(event.repeat && unrepeated.includes(command))) carryOut(command);
}
