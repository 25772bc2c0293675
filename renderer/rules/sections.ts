import FlaskConical from '@lucide/svelte/icons/flask-conical';
import OctagonPause from '@lucide/svelte/icons/octagon-pause';
import Route from '@lucide/svelte/icons/route';
import Star from '@lucide/svelte/icons/star';
import type { Component } from 'svelte';
import type { Page } from '../documents/Workbench.svelte';

export interface Section extends Page {
  /** The settings that it has fields for. */
  settings?: RegExp;
}

export const sections: Section[] = [
  {
    name: 'routing',
    label: 'Routing',
    question: 'Which jobs go where?',
    icon: Route,
    settings: /JOB_TRANSFORM_|^ROUTES_\d/i,
  },
  {
    name: 'preference',
    label: 'Machine preference',
    question: 'Which jobs should a machine favour?',
    icon: Star,
    settings: /(?:^|\.)(?:RANK|ALLOW_PSLOT_PREEMPTION|NEGOTIATOR_CONSIDER_PREEMPTION|MAXJOBRETIREMENTTIME)$/i,
  },
  {
    name: 'limits',
    label: 'Site limits',
    question: 'When should the site stop a job?',
    icon: OctagonPause,
    settings: /SYSTEM_PERIODIC_/i,
  },
  { name: 'try', label: 'Try', question: 'What would these rules do?', icon: FlaskConical },
];

const components = import.meta.glob<Component>('./*/Section.svelte', { eager: true, import: 'default' });

export const componentOf = ({ name }: Page): Component | undefined => components[`./${name}/Section.svelte`];

export function sectionOf(setting: string | undefined): Section | undefined {
  return sections.find(({ settings }) => settings?.test(setting ?? ''));
}
