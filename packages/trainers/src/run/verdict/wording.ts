/** A return, to three digits. */
export const short = (value: number): string => String(Number(value.toPrecision(3)));

/** A whole number with its thousands marked. */
export const counted = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

/** A round total for a run that should go on: about twice the steps that it took. */
export const longer = (steps: number): number => Number((2 * steps).toPrecision(2));
