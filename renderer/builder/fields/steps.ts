import ClipboardCheck from '@lucide/svelte/icons/clipboard-check';
import FolderOpen from '@lucide/svelte/icons/folder-open';
import Layers from '@lucide/svelte/icons/layers';
import LifeBuoy from '@lucide/svelte/icons/life-buoy';
import Monitor from '@lucide/svelte/icons/monitor';
import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
import SquareTerminal from '@lucide/svelte/icons/square-terminal';
import type { Page } from '../../documents/Workbench.svelte';

export interface Step extends Page {
  /** The submit commands that it has fields for. */
  commands?: RegExp;
}

export const steps: Step[] = [
  {
    name: 'program',
    label: 'Program',
    question: 'What should run?',
    icon: SquareTerminal,
    commands: /^(?:executable|arguments|environment|transfer_executable|container_image|docker_image|universe)$/,
  },
  {
    name: 'files',
    label: 'Files',
    question: 'What goes with it, and what comes back?',
    icon: FolderOpen,
    commands: /^(?:input|output|error|log|transfer_(?:input|output)_files)$/,
  },
  {
    name: 'runs',
    label: 'Runs',
    question: 'How many runs?',
    icon: Layers,
    commands: /^(?:queue|initialdir|max_materialize|concurrency_limits)$/,
  },
  {
    name: 'machines',
    label: 'Machines',
    question: 'Which machines may run it?',
    icon: Monitor,
    commands: /^(?:requirements|request_\w+)$/,
  },
  {
    name: 'preference',
    label: 'Preference',
    question: 'Which machines are best?',
    icon: SlidersHorizontal,
    commands: /^rank$/,
  },
  {
    name: 'failure',
    label: 'If it fails',
    question: 'What if it fails?',
    icon: LifeBuoy,
    commands: /^(?:max_retries|retry_until|success_exit_code|notif\w+|on_exit_\w+|periodic_\w+|allowed_\w+)$/,
  },
  { name: 'review', label: 'Review', question: 'Is this what you mean?', icon: ClipboardCheck },
];

export function stepOf(command: string | undefined): Step | undefined {
  return steps.find(({ commands }) => commands?.test(command ?? ''));
}
