import { join } from 'node:path'

/** WSL's own shares: the second holds another view of the whole distribution, home included. */
const SHARES = ['/mnt/wsl', '/mnt/wslg']
const WINDOWS_DRIVE = /^(drvfs|9p|virtiofs)$/

/** Where the user's files show under WSL, given /proc/mounts. The folders need not exist. */
export function wslFolders(mounts: string): string[] {
  return mounts.split('\n').flatMap((line) => {
    const [, escaped = '', type = ''] = line.split(' ')
    const point = escaped.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)))
    if (SHARES.includes(point)) return point
    return WINDOWS_DRIVE.test(type) ? join(point, 'Users') : []
  })
}
