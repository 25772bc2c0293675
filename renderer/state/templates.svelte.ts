import { withJobDefaults } from '../../core/presets/presets.ts';
import { parseTemplate, type Template } from '../../core/templates.ts';
import { recall, remember } from './memory.ts';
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
  own: Template[] = $state.raw(recall('templates', []));
  dialog: 'choose' | 'save' | undefined = $state();

  /** It takes the place of one with the same name. */
  add(template: Template): void {
    this.#store([template, ...this.own.filter(({ name }) => name !== template.name)]);
  }

  remove(template: Template): void {
    this.#store(this.own.filter((other) => other !== template));
  }

  #store(own: Template[]): void {
    this.own = own;
    remember('templates', own);
  }
}

export const templates = new Templates();
