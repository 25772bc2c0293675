import { Menu, type MenuItemConstructorOptions } from 'electron';
import { menus } from '../../core/api/menu.ts';
import type { ShellEvents } from '../../core/api/shell.ts';

type Emit = <Name extends keyof ShellEvents>(name: Name, payload: ShellEvents[Name]) => void;

const nativeItems: Partial<Record<string, MenuItemConstructorOptions['role'][]>> = {
  '&File': ['quit'],
  '&Edit': ['cut', 'copy', 'paste', 'selectAll'],
  '&View': ['zoomIn', 'zoomOut', 'resetZoom'],
};

export function showMenu(emit: Emit, recentFiles: readonly string[]): void {
  const recent: MenuItemConstructorOptions = {
    label: 'Open &recent',
    enabled: recentFiles.length > 0,
    submenu: recentFiles.map((path, index) => ({
      label: `&${index + 1} ${path.replaceAll('&', '&&')}`,
      click: () => emit('openFiles', [path]),
    })),
  };
  const template = Object.entries(menus).map(([title, items]) => ({
    label: title,
    submenu: [
      ...items.flatMap(({ command, label, keys }) => [
        {
          label,
          accelerator: keys.replace('Ctrl', 'CmdOrCtrl'),
          registerAccelerator: false,
          click: () => emit('command', command),
        },
        ...(command === 'open' ? [recent] : []),
      ]),
      ...(nativeItems[title] ? [{ type: 'separator' as const }, ...nativeItems[title].map((role) => ({ role }))] : []),
    ],
  }));
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
