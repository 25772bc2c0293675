import * as v from 'valibot';
import { withJobDefaults } from '../../core/presets/presets.ts';
import { parseTemplate, type Template } from '../../core/templates.ts';
import { Kept } from './memory.svelte.ts';
import { presets } from './site-file.ts';

const files = import.meta.glob<string>('../../resources/templates/*.sub', {
  eager: true,
  query: '?raw',
  import: 'default',
});

const templateSchema = v.object({ name: v.string(), description: v.string(), text: v.string() });
/** One that is damaged does not cost the others. */
const ownSchema = v.pipe(
  v.array(v.unknown()),
  v.transform((all) => all.filter((each) => v.is(templateSchema, each))),
);

function withDefaults(template: Template): Template {
  return { ...template, text: withJobDefaults(template.text, presets.jobDefaults, 'job') };
}

class Templates {
  /** The site's, then Perch's. */
  readonly provided: Template[] = $derived(
    [...presets.templates, ...Object.values(files).map(parseTemplate)].map(withDefaults),
  );
  readonly own = new Kept('templates', ownSchema, []);

  /** It takes the place of one with the same name. */
  add(template: Template): void {
    this.own.value = [template, ...this.own.value.filter(({ name }) => name !== template.name)];
  }

  remove(template: Template): void {
    this.own.value = this.own.value.filter((other) => other !== template);
  }
}

export const templates = new Templates();
