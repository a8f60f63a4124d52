import { expect, test } from 'vitest'
import { z } from 'zod'
import { openStore } from './store'

test('a change is announced when it is committed, and a rollback leaves no trace in memory', () => {
  const store = openStore(':memory:')
  const value = store.documents.cached('count', z.number(), 0)
  const heard: unknown[] = []
  store.transactions.listen(() => heard.push(value.get()))
  const write = (count: number, then = () => {}) =>
    store.transaction(() => {
      value.set(count)
      store.transactions.afterCommit(() => heard.push(`effect ${count}`))
      then()
    })

  write(1, () => expect(heard).toEqual([]))
  expect(() => write(2, () => store.db.exec('NOT SQL'))).toThrow()
  expect([value.get(), heard]).toEqual([1, [1, 'effect 1']])
})

test('a stored value of the wrong shape is named', () => {
  const { documents } = openStore(':memory:')
  documents.slot('night', z.unknown()).save({ startedAt: 3 })
  expect(() => documents.slot('night', z.object({ startedAt: z.string() })).load()).toThrow(
    /night\.startedAt is damaged/,
  )
})
