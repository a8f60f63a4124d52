/** The condition for `runIf`. Vitest counts a skip without a reason, so this prints one under the file's name. */
export function needs(isMet: boolean, what: string) {
  if (!isMet) console.warn(`Skipped: tests in this file need ${what}.`)
  return isMet
}

export const needsLinux = () => needs(process.platform === 'linux', 'Linux')
