import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { diskFiles, editPlan, findPlans, overlayFiles, readPlan } from './index'
import { needs } from '../../../../test/support/needs'

const DATA = resolve('../shared/data')
const rows = ['plans', 'more-plans'].flatMap((set) => {
  const manifest = join(DATA, set, 'MANIFEST.tsv')
  return (existsSync(manifest) ? readFileSync(manifest, 'utf8').trim().split('\n').slice(1) : []).map((row) => {
    const [folder, , file, , total, done] = row.split('\t')
    return { folder: `${set}/${folder}`, file, total: Number(total), done: Number(done) }
  })
})

describe.runIf(needs(rows.length > 0, `the plans in ${DATA}`))('plans from public repositories', () => {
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

  test.each(rows.filter((row) => row.total > 0))('$folder is as it was once a task is added and deleted', (row) => {
    const files = diskFiles(join(DATA, row.folder))
    const { plan } = readPlan(files, findPlans(files)[0])
    for (const before of [plan.tasks[0].id, plan.tasks.at(-1).id, null]) {
      const grown = overlayFiles(files, editPlan(files, plan, { type: 'add', tasks: [{ title: 'Brand new' }], before }))
      const { plan: next } = readPlan(grown, plan)
      const added = next.tasks.find((task) => task.title === 'Brand new')
      expect(added).toMatchObject({ done: false, optional: false })
      expect(editPlan(grown, next, { type: 'delete', ids: [added.id] })[row.file]).toBe(files.read(row.file))
    }
  })
})
