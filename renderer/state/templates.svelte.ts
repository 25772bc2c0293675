import { withJobDefaults } from '../../core/presets/presets.ts';
import { ownTemplatesSchema, parseTemplate, type Template } from '../../core/templates.ts';
import { Kept } from './memory.svelte.ts';
import { presets } from './site-file.ts';

const files = import.meta.glob<string>('../../resources/templates/*.sub', {
  eager: true,
  query: '?raw',
  import: 'default',
});

function withDefaults(template: Template): Template {
  return { ...template, text: withJobDefaults(template.text, presets.jobDefaults, 'job') };
}

class Templates {
  /** The site's, then Perch's. */
  readonly provided: Template[] = $derived(
    [...presets.templates, ...Object.values(files).map(parseTemplate)].map(withDefaults),
  );
  readonly own = new Kept('templates', ownTemplatesSchema, []);

  /** It takes the place of one with the same name. */
  add(template: Template): void {
    this.own.value = [template, ...this.own.value.filter(({ name }) => name !== template.name)];
  }

  remove(template: Template): void {
    this.own.value = this.own.value.filter((other) => other !== template);
  }
}

export const templates = new Templates();
