/** The checkout is in a state that only the user can settle. The message says which, and what to do. */
export class HeldUp extends Error {}

export function branchSwitched(from: string | null, to: string | null): string {
  const name = (branch: string | null): string => branch ?? 'a detached HEAD'
  return `The checkout went from ${name(from)} to ${name(to)} during the run. Switch back, or resume to go on where it is now.`
}

/** For `catch`: turns being held up into a value, and lets any other error through. */
export function asHeldUp(error: unknown): HeldUp {
  if (error instanceof HeldUp) return error
  throw error
}
