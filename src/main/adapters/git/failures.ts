import { NightloopError } from '@shared/errors'

export function diskFull(): NightloopError {
  return new NightloopError('conflict', 'The disk is full, so git could not write. Free some space and try again.')
}

export function gitNotFound(): NightloopError {
  return new NightloopError('usage', 'git was not found. Install git and try again.')
}

export function gitFailure(args: string[], stderr: string): NightloopError {
  if (/No space left on device|Disk quota exceeded|Out of diskspace/i.test(stderr)) return diskFull()
  return new NightloopError('internal', `git ${args[0]} failed: ${stderr.trim().slice(0, 2000) || 'it gave no reason'}`)
}
