import * as v from 'valibot';

/** For each call, the schema that its one argument must pass before the call is made. */
export type Payloads<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (payload: infer Payload) => unknown
    ? v.GenericSchema<unknown, Payload>
    : never;
};
