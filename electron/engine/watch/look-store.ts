import * as v from 'valibot';
import type { JobName } from '../../../core/api/watch.ts';
import { GAP, type Stretch } from '../../../core/study/progress/curve.ts';
import { readStored, Store, unlessUnreadable } from '../store/store.ts';

/** Where a look ended: the last lines of the text, and lines that lead a search to where it then stood. */
const placeSchema = v.object({ attempt: v.number(), anchor: v.string(), heading: v.string(), lead: v.string() });
export type Place = v.InferOutput<typeof placeSchema>;

export interface CurveName extends JobName {
  search: string;
}

const OWN = 'submission = @submission AND proc = @proc AND search = @search';
const LATEST = `id = (SELECT max(id) FROM looks WHERE ${OWN})`;

/** Of one attempt's readings, all but the first look's and the latest million become a gap. */
const FORGET_OLDEST = `UPDATE looks SET readings = @gap WHERE NOT starts_anew AND readings != @gap AND id IN (
  SELECT id FROM (SELECT id, sum(length(readings)) OVER (ORDER BY id DESC) AS since FROM looks WHERE ${OWN} AND attempt = @attempt)
  WHERE since > 8e6)`;

const bytesOf = ({ buffer, byteOffset, byteLength }: Float64Array): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

/** The readings that Perch has seen in running jobs' files. */
export class LookStore extends Store {
  place(curve: CurveName): Place | undefined {
    const json = this.value<string>(`SELECT place_json FROM looks WHERE ${LATEST}`, curve);
    return json ? unlessUnreadable(() => readStored(placeSchema, json, 'a plot')) : undefined;
  }

  add(curve: CurveName, place: Place, startsAnew: boolean, values: Float64Array): void {
    const json = JSON.stringify(place);
    this.write(() => {
      const isNews = startsAnew || values.length > 0;
      this.run(`UPDATE looks SET place_json = @json WHERE ${LATEST}`, { ...curve, json: isNews ? null : json });
      if (!isNews) return;
      const readings = bytesOf(values);
      this.run(
        `INSERT INTO looks SELECT NULL, id, @proc, @search, @attempt, @startsAnew, @readings, @json
           FROM submissions WHERE id = @submission`,
        { ...curve, attempt: place.attempt, startsAnew: Number(startsAnew), readings, json },
      );
      this.run(FORGET_OLDEST, { ...curve, attempt: place.attempt, gap: bytesOf(Float64Array.of(GAP)) });
    });
  }

  stretches(curve: CurveName): Stretch[] {
    const stretches: { attempt: number; parts: Buffer[] }[] = [];
    const query = `SELECT attempt, starts_anew AS startsAnew, readings FROM looks WHERE ${OWN} ORDER BY id`;
    for (const look of this.rows<{ attempt: number; startsAnew: number; readings: Buffer }>(query, curve)) {
      if (look.startsAnew) stretches.push({ attempt: look.attempt, parts: [] });
      stretches.at(-1)?.parts.push(look.readings);
    }
    return stretches.map(({ attempt, parts }) => ({
      attempt,
      values: new Float64Array(new Uint8Array(Buffer.concat(parts)).buffer),
    }));
  }

  /** Running jobs, those whose values were last seen first. */
  running(submission: number, limit: number): { proc: number; startedAt: number; isPlotted: number | null }[] {
    return this.rows(
      `SELECT proc, iif(json_valid(progress_json), progress_json ->> 'startedAt', 0) AS startedAt,
           (SELECT max(id) FROM looks WHERE looks.submission = jobs.submission AND looks.proc = jobs.proc) AS isPlotted
         FROM jobs INDEXED BY jobs_by_state WHERE submission = ? AND state = 'running' ORDER BY isPlotted DESC, proc LIMIT ?`,
      submission,
      limit,
    );
  }
}
