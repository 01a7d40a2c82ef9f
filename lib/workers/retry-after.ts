/** `Retry-After` is a number of seconds or a date. */
export function secondsToWait(header = ''): number | undefined {
  const seconds = /^\d+(\.\d+)?$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
