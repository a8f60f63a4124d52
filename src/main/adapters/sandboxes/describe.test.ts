import { expect, it } from 'vitest'
import { DEFAULT_REPO_SETTINGS, type RepoSettings } from '@shared/model/settings'
import { describeSandbox } from './describe'

const OPENED = { ...DEFAULT_REPO_SETTINGS, allowHosts: ['example.com', 'localhost:5432'], allowRead: ['/code/common'] }
const said = (changes: Partial<RepoSettings>, platform: NodeJS.Platform = 'linux') =>
  describeSandbox({ ...OPENED, ...changes }, platform).join(' ')

it('tells an agent its hosts, ports and folders, and of no limit that its sandbox lacks', () => {
  expect(said({})).toMatch(/read \/code\/common.*registries, example\.com\. .*can reach localhost:5432/)
  expect(said({}, 'darwin')).toContain('even to a server that you start, except localhost:5432')
  expect(said({ sandbox: 'container' })).not.toMatch(/proxy|localhost/)
  expect(said({ sandbox: 'none' })).toBe('')
})
