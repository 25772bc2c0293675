import type { SubmitDocument } from '../submit/document.ts';
import { commandValue, setCommands } from '../submit/edit.ts';
import type { Edit } from '../text.ts';
import { fieldText } from './field-text.ts';

const universeOf = (doc: SubmitDocument): string | undefined => commandValue(doc, 'universe')?.toLowerCase();

function imageCommand(doc: SubmitDocument): string {
  return commandValue(doc, 'docker_image') || universeOf(doc) === 'docker' ? 'docker_image' : 'container_image';
}

export const readImage = (doc: SubmitDocument): string => fieldText(commandValue(doc, imageCommand(doc)));

/** Without an image it is an ordinary job again. The docker universe stays, since its images are spelled otherwise. */
export function writeImage(doc: SubmitDocument, image: string | undefined): Edit[] {
  const command = imageCommand(doc);
  const isFree = command === 'container_image' && [undefined, 'vanilla', 'container'].includes(universeOf(doc));
  return setCommands(doc, { [command]: image, ...(isFree && { universe: image && 'container' }) });
}
