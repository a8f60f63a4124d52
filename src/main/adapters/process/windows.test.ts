import { beforeEach, expect, it, vi } from 'vitest'
import { launcherScript } from './launcher'
import { linksOnTheWay, passesThrough } from './paths'
import { lineForCmd, posixPath, typedLine } from './shell'

// A disk with drive letters that ignores case. Only its folders exist.
const { FOLDERS, LINKS } = vi.hoisted(() => ({
  FOLDERS: ['C:\\', 'C:\\Code', 'C:\\Code\\Repo', 'D:\\', 'D:\\Tools'],
  LINKS: new Map([
    ['c:\\short', 'C:\\Code\\Repo'],
    ['c:\\code\\repo\\bin', 'D:\\Tools'],
  ]),
}))
vi.mock('node:path', async (original) => (await original<typeof import('node:path')>()).win32)
vi.mock('node:fs', () => ({
  lstatSync: (path: string) => ({ isSymbolicLink: () => LINKS.has(path.toLowerCase()) }),
  readlinkSync: (path: string) => LINKS.get(path.toLowerCase()),
  realpathSync: { native: (path: string) => FOLDERS.find((folder) => folder.toLowerCase() === path.toLowerCase()) },
}))

beforeEach(() => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  return () => platform.mockRestore()
})

it('follows junctions from drive to drive', () => {
  expect(linksOnTheWay('C:\\short\\bin\\git.exe')).toEqual([
    { path: 'C:\\short', target: 'C:\\Code\\Repo' },
    { path: 'C:\\Code\\Repo\\bin', target: 'D:\\Tools' },
  ])
})

it.each([
  ['c:\\code\\repo\\bin', true],
  ['c:\\CODE\\repo\\node_modules\\.bin', true],
  ['C:\\short\\not-made-yet', true],
  ['C:\\Code\\Repository', false],
  ['D:\\Tools', false],
])('tells whether whoever writes the repository decides what %s is', (path, decides) => {
  expect(passesThrough(path, ['C:\\Code\\Repo'])).toBe(decides)
})

it('gives cmd.exe a typed line as it is, but for the slashes of its program', () => {
  const forCmd = ([file = '', ...args]: string[]) => lineForCmd(file, args)
  expect(forCmd(typedLine('npm test -- -t "a b" src/a.ts'))).toBe('npm test -- -t "a b" src/a.ts')
  expect(forCmd(typedLine('./gradlew test -p app/core'))).toBe('.\\gradlew test -p app/core')
  expect(forCmd(['git', '-c', 'a=b'])).toBe(null)
})

it("writes a batch file without the user's name in it, and with a percent sign doubled", () => {
  vi.stubEnv('LOCALAPPDATA', 'C:\\Users\\Zoë\\AppData\\Local')
  const script = launcherScript(['C:\\Users\\Zoë\\AppData\\Local\\100%\\cli.js'], 'Ours')
  vi.unstubAllEnvs()
  expect(script).toContain(' "%LOCALAPPDATA%\\100%%\\cli.js" %*\r\n')
})

it('spells a path as a POSIX shell there does', () => {
  expect(['C:\\Users\\a b', 'a\\b', 'https://x'].map(posixPath)).toEqual(['/c/Users/a b', 'a\\b', 'https://x'])
})
