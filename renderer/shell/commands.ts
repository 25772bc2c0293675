import { menus, type MenuCommand } from '../../core/api/menu.ts';
import { analysis } from '../state/analysis.svelte.ts';
import { perch } from '../state/bridge.ts';
import { connection } from '../state/connection.svelte.ts';
import { draft } from '../state/draft.svelte.ts';
import { help } from '../state/help.svelte.ts';
import { history } from '../state/history.svelte.ts';
import { draftIsWritten, open, save, saveAs, startJob } from '../state/job-file.svelte.ts';
import { late } from '../state/late.svelte.ts';
import { navigation, type ScreenName } from '../state/navigation.svelte.ts';
import { attempt, notices } from '../state/notices.svelte.ts';
import { poolFile } from '../state/pool-file.svelte.ts';
import { submitting } from '../state/submitting.svelte.ts';
import { templates } from '../state/templates.svelte.ts';
import { fieldInUse } from '../ui/field-scope.svelte.ts';

const show = (screen: ScreenName) => (): void => void (navigation.screen = screen);

function nextPane(backwards: boolean = false): void {
  const panes = [...document.querySelectorAll<HTMLElement>('[data-pane]')].filter((pane) => pane.checkVisibility());
  const present = panes.findLastIndex((pane) => pane.contains(document.activeElement));
  const pane = panes.at((present + (backwards ? -1 : 1)) % panes.length);
  const first = ['[aria-current]', '.cm-content', '[tabindex="0"], input, textarea, select, button:enabled']
    .map((selector) => pane?.querySelector<HTMLElement>(selector))
    .find(Boolean);
  first?.focus();
}

const actions: Record<MenuCommand, () => unknown> = {
  new: () => startJob(),
  newFromTemplate: () => (templates.dialog = 'choose'),
  async saveTemplate() {
    if (await draftIsWritten('saved')) templates.dialog = 'save';
  },
  open: () => open(),
  async openPoolFile() {
    if (await poolFile.choose()) navigation.screen = 'pool';
  },
  save,
  saveAs: () => saveAs(),
  submit: () => submitting.submit(),
  undo: () => draft.model.undo(),
  redo: () => draft.model.redo(),
  find() {
    if (navigation.screen === 'builder') draft.model.find();
    else document.querySelector<HTMLElement>('main input[type=search]')?.focus();
  },
  async copyFile() {
    if (!(await draftIsWritten('copied'))) return;
    await perch.copyText(draft.text);
    notices.show('Copied the submit file.');
  },
  showBuilder: show('builder'),
  showJobs: show('jobs'),
  showPool: show('pool'),
  showRules: show('rules'),
  showSettings: show('settings'),
  async refresh() {
    analysis.lookAtDiskAgain();
    await Promise.all([
      history.reload(),
      poolFile.current ? poolFile.open(poolFile.current.path) : connection.refresh(),
    ]);
  },
  nextPane: () => nextPane(),
  help: () => (help.isOpen = true),
};

/** These act on a text, and so only while it is on show. Elsewhere Undo belongs to the box that is being typed in. */
const textCommands: MenuCommand[] = ['save', 'saveAs', 'saveTemplate', 'copyFile', 'undo', 'redo'];

function isAvailable(command: MenuCommand): boolean {
  if (document.querySelector('dialog[open]')) return false;
  if (command === 'submit') return navigation.screen === 'builder';
  return ['builder', 'rules'].includes(navigation.screen) || !textCommands.includes(command);
}

export function run(command: MenuCommand): void {
  if (!isAvailable(command)) return;
  const field = fieldInUse();
  // Text that the file never got is the latest thing to undo.
  if (command === 'undo' && field?.isUnwritten) return void field.drop();
  // Some fields write their text only when they are left, and a shortcut does not leave them.
  field?.commit();
  if (navigation.screen !== 'rules') return void attempt(actions[command]);
  // The keys may come before the screen has loaded, and must not act on the job instead.
  void attempt(async () => ((await late.load()).rulesActions[command] ?? actions[command])());
}

const commandsByKeys = new Map<string, MenuCommand>([
  ...Object.values(menus).flatMap((items) => items.map(({ keys, command }) => [keys.toLowerCase(), command] as const)),
  ['ctrl+shift+z', 'redo'],
]);

export function handleShortcut(event: KeyboardEvent): void {
  if (event.altKey) return;
  const keys = `${event.ctrlKey || event.metaKey ? 'ctrl+' : ''}${event.shiftKey ? 'shift+' : ''}${event.key}`;
  if (keys === 'shift+F6') return nextPane(true);
  const command = commandsByKeys.get(keys.toLowerCase());
  if (!command || !isAvailable(command)) return;
  event.preventDefault();
  event.stopPropagation();
  // Keys that are held down submit once.
  if (!(event.repeat && command === 'submit')) run(command);
}
