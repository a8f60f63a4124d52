import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { diskFiles, findPlans, readPlan } from './index'

const DATA = resolve('../shared/data/plans')
const manifest = existsSync(DATA) ? readFileSync(join(DATA, 'MANIFEST.tsv'), 'utf8').trim().split('\n').slice(1) : []
const rows = manifest.map((row) => {
  const [folder, , file, , total, done] = row.split('\t')
  return { folder, file, total: Number(total), done: Number(done) }
})

describe.skipIf(rows.length === 0)('plans from public repositories', () => {
  test.each(rows)('$folder reads to its counts', ({ folder, file, total, done }) => {
    const files = diskFiles(join(DATA, folder))
    const found = findPlans(files)
    expect(found.map((location) => location.file)).toEqual([file])

    const result = readPlan(files, found[0])
    if (Number.isNaN(total)) {
      expect(result.problem).toMatchObject({ kind: 'invalid', file, line: expect.any(Number) })
      expect(result.problem.message).toContain('a comma is missing')
      return
    }
    const { tasks, format } = result.plan
    expect([tasks.length, tasks.filter((task) => task.done).length]).toEqual([total, done])
    expect(new Set(tasks.map((task) => task.id)).size).toBe(total)
    expect(tasks.filter((task) => task.title === '')).toEqual([])
    expect(format === 'prompt').toBe(total === 0)
  })
})
