export interface NamedRemap {
  name: string;
  to: string;
}

/** HTCondor's MAX_REMAP_RECURSIONS. */
const LONGEST_CHAIN = 128;

/**
 * Where HTCondor puts what a job returns as `name`, or undefined where that never ends. The first remap of a name wins,
 * and what it gives is remapped again. A name with none follows its folder. `by` collects the remaps that apply.
 */
export function followRemaps(remaps: readonly NamedRemap[], name: string, by: NamedRemap[] = []): string | undefined {
  const remap = remaps.find((each) => each.name === name);
  if (remap) return by.push(remap) > LONGEST_CHAIN ? undefined : followRemaps(remaps, remap.to, by);
  const slash = remaps.length ? name.lastIndexOf('/') : -1;
  if (slash <= 0) return name;
  const folder = followRemaps(remaps, name.slice(0, slash), by);
  return folder === undefined ? undefined : folder + name.slice(slash);
}
