import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { GlobalSettings, RepoSettings } from '@shared/model/settings'

const FOLDER = 'src/renderer/features/settings'

test.each([
  ['RepoSettings', RepoSettings],
  ['GlobalSettings', GlobalSettings],
])('every key of %s has a control', (name, schema) => {
  const screens = readdirSync(FOLDER)
    .map((file) => readFileSync(join(FOLDER, file), 'utf8'))
    .filter((source) => source.includes(`Bind<${name}>`))
    .join('\n')
  expect(Object.keys(schema.shape).filter((key) => !screens.includes(`bind('${key}')`))).toEqual([])
})
