/** A starting point for a job. */
export interface Template {
  name: string;
  description: string;
  text: string;
}

/** A template file is a submit file whose first two lines are comments: its name, then what it is for. */
export function parseTemplate(file: string): Template {
  const [heading = '', name = '', description = ''] = /^# *(.*)\r?\n# *(.*)(?:\r?\n)+/.exec(file) ?? [];
  return { name, description, text: file.slice(heading.length) };
}
