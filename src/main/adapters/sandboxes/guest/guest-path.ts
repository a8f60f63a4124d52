import { NightloopError } from '@shared/errors'
import { posixPath } from '../../process/shell'

const OPTION = /^--[\w-]+=/
const NEXT_IN_LIST = /;(?=[a-z]:\\)/i

/** For an argument or a variable that is a path, an `--option=PATH` or a list of paths. Other text stays as it is. */
export function guestValue(value: string): string {
  const option = OPTION.exec(value)?.[0] ?? ''
  const rest = value.slice(option.length)
  if (posixPath(rest) === rest) return value
  return option + rest.split(NEXT_IN_LIST).map(posixPath).join(':')
}

/** Mounts are written as `path:option`. */
export function mountable(path: string): string {
  if (!posixPath(path).includes(':')) return path
  throw new NightloopError('sandbox-error', `${path} has a colon in it, so it cannot be mounted. Rename it.`)
}
