import FilePen from '@lucide/svelte/icons/file-pen-line';
import ListChecks from '@lucide/svelte/icons/list-checks';
import Server from '@lucide/svelte/icons/server';
import Settings from '@lucide/svelte/icons/settings';
import Signpost from '@lucide/svelte/icons/signpost';
import type { ScreenName } from '../state/navigation.svelte.ts';
import type { Icon } from '../ui/icon.ts';

export const screens: Record<ScreenName, { label: string; icon: Icon }> = {
  builder: { label: 'Build', icon: FilePen },
  jobs: { label: 'Jobs', icon: ListChecks },
  pool: { label: 'Pool', icon: Server },
  rules: { label: 'Pool rules', icon: Signpost },
  settings: { label: 'Settings', icon: Settings },
};
