/** The flag with its value, or nothing when there is no value. */
export function option(flag: string, value: string | number | null | undefined): string[] {
  return value === null || value === undefined ? [] : [flag, String(value)]
}
