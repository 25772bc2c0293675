// A call between the window and the engine is declared once: by the schema that its one argument must pass, and
// the type of its answer.
import * as v from 'valibot';

type Call<Payload, Answer> = v.GenericSchema<unknown, Payload> & { answer?: Answer };

/** The functions that a table of calls describes. */
export type Calls<Api> = {
  [Name in keyof Api]: Api[Name] extends Call<infer Payload, infer Answer>
    ? (payload: Payload) => Promise<Answer>
    : never;
};

export const takes = <Payload>(
  schema: v.GenericSchema<unknown, Payload>,
): { gives<Answer = void>(): Call<Payload, Answer> } => ({ gives: () => schema });

/** A call without an argument. */
export const gives = <Answer = void>(): Call<void, Answer> => v.undefined();
