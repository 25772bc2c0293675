import * as v from 'valibot';

/** A starting point for a job. */
const templateSchema = v.object({ name: v.string(), description: v.string(), text: v.string() });
export type Template = v.InferOutput<typeof templateSchema>;

/** As they are stored. One that is damaged does not cost the others. */
export const ownTemplatesSchema = v.pipe(
  v.array(v.unknown()),
  v.transform((all) => all.filter((each) => v.is(templateSchema, each))),
);

/** A template file is a submit file whose first two lines are comments: its name, then what it is for. */
export function parseTemplate(file: string): Template {
  const [heading = '', name = '', description = ''] = /^# *(.*)\r?\n# *(.*)(?:\r?\n)+/.exec(file) ?? [];
  return { name, description, text: file.slice(heading.length) };
}
