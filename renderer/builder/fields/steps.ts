import ClipboardCheck from '@lucide/svelte/icons/clipboard-check';
import FolderOpen from '@lucide/svelte/icons/folder-open';
import Layers from '@lucide/svelte/icons/layers';
import LifeBuoy from '@lucide/svelte/icons/life-buoy';
import Monitor from '@lucide/svelte/icons/monitor';
import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
import SquareTerminal from '@lucide/svelte/icons/square-terminal';
import type { Page } from '../../documents/Workbench.svelte';

export const steps: Page[] = [
  { name: 'program', label: 'Program', question: 'What should run?', icon: SquareTerminal },
  { name: 'files', label: 'Files', question: 'What goes with it, and what comes back?', icon: FolderOpen },
  { name: 'runs', label: 'Runs', question: 'How many runs?', icon: Layers },
  { name: 'machines', label: 'Machines', question: 'Which machines may run it?', icon: Monitor },
  { name: 'preference', label: 'Preference', question: 'Which machines are best?', icon: SlidersHorizontal },
  { name: 'failure', label: 'If it fails', question: 'What if it fails?', icon: LifeBuoy },
  { name: 'review', label: 'Review', question: 'Is this what you mean?', icon: ClipboardCheck },
];
