import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { GLOBAL_SETTINGS } from './global-settings'
import { REPO_SETTINGS } from './repo-settings'

it('documents every setting with its default, and no other', () => {
  const page = readFileSync(new URL('../../../docs/settings.md', import.meta.url), 'utf8')
  const documented = [...page.matchAll(/^\| `([\w-]+)` +\|.*?[^\\]\| (.*?) *\|/gm)].map(([, key, value]) => [
    key,
    value,
  ])
  const actual = [...REPO_SETTINGS, ...GLOBAL_SETTINGS].map(({ name, format, defaultValue }) => [
    name,
    format(defaultValue).join(' '),
  ])
  expect(documented).toEqual(actual)
})
