import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parsePs, type ProcessRow } from './process-table'
import { membersOf } from './tree-members'

const SELF = 20
const row = (pid: number, parent: number, group: number, ...marks: string[]): ProcessRow => ({
  pid,
  parent,
  group,
  started: 't',
  marks,
})
const OURSELVES = [row(1, 0, 1), row(10, 1, 10, 'm'), row(SELF, 10, 10, 'm')]
const members = (rows: ProcessRow[], known: string[] = []) =>
  membersOf([...OURSELVES, ...rows], { pid: 30, mark: 'm' }, new Set(known), SELF).map(({ pid }) => pid)

describe('a process tree', () => {
  it('is found by ancestry, group and mark, in any order', () => {
    const rows = [row(33, 32, 33), row(32, 1, 32, 'x', 'm'), row(31, 1, 30), row(30, SELF, 30), row(40, SELF, 40, 'x')]
    expect(members(rows)).toEqual([33, 32, 31, 30])
  })

  it('keeps a member that lost its parent, and takes in no stranger with a reused pid', () => {
    expect(members([row(31, 1, 31), row(32, 1, 32)], ['31 t', '32 earlier'])).toEqual([31])
    expect(members([row(30, 1, 30), row(31, 30, 30)])).toEqual([])
    expect(members([row(30, SELF, 30, 'x'), row(31, 30, 30, 'x')])).toEqual([])
  })

  it('never holds us, our ancestors, or a process with no tie to it', () => {
    const family = fc.array(fc.tuple(fc.constantFrom(1, SELF, 30, 31), fc.constantFrom(10, 30, 31), fc.boolean()))
    const strangers = fc.array(fc.tuple(fc.constantFrom(1, 10, SELF, 500), fc.constantFrom(1, 10, 500)))
    fc.assert(
      fc.property(family, strangers, (ours, theirs) => {
        const found = members([
          ...ours.map(([parent, group, marked], index) => row(30 + index, parent, group, marked ? 'm' : 'x')),
          ...theirs.map(([parent, group], index) => row(500 + index, parent, group, 'other')),
        ])
        expect(found.filter((pid) => pid < 30 || pid >= 500)).toEqual([])
        expect(found).toEqual(
          expect.arrayContaining(ours.flatMap(([, , marked], index) => (marked ? [30 + index] : []))),
        )
      }),
      { seed: 1 },
    )
  })

  it("is read from the BSD form of ps's output, without zombies", () => {
    const output = `  501     1   501 Ss   Tue Mar  3 09:05:01 2026     node a.js HOME=/a NIGHTLOOP_MARKS=ab,cd LANG=C
  502   501   501 Z+   Tue Mar  3 09:05:02 2026     (sh)\n`
    expect(parsePs(output)).toEqual([{ ...row(501, 1, 501, 'ab', 'cd'), started: 'Tue Mar  3 09:05:01 2026' }])
  })
})
