import { noPresets, type Presets } from '../../core/presets/presets.ts';
import type { SiteFile } from '../../core/api/presets.ts';
import { perch } from './bridge.ts';
import { attempt } from './notices.svelte.ts';

/** Undefined only where the engine did not start. */
export const siteFile: SiteFile | undefined = await attempt(() => perch.siteFile());
export const presets: Presets = siteFile?.presets ?? noPresets;
