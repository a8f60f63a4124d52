import fc from 'fast-check'
import { expect, test } from 'vitest'
import { layOut, NODE } from './graph-layout'

const graphs = fc.array(fc.array(fc.nat(12), { maxLength: 3 }), { maxLength: 12 })
const tasksOf = (graph, keeps) =>
  graph.map((edges, n) => ({ id: `${n}`, task: { dependsOn: edges.filter((to) => keeps(n, to)).map(String) } }))

test('every task has a place of its own, even with cycles and missing dependencies', () => {
  fc.assert(
    fc.property(graphs, (graph) => {
      const nodes = [...layOut(tasksOf(graph, () => true)).values()]
      const overlaps = (a) => nodes.filter((b) => a.x === b.x && Math.abs(a.y - b.y) < NODE.height).length - 1
      expect(nodes.map(overlaps)).toEqual(graph.map(() => 0))
    }),
    { seed: 4 },
  )
})

test('a task stands to the right of what it depends on', () => {
  fc.assert(
    fc.property(graphs, (graph) => {
      const placed = layOut(tasksOf(graph, (from, to) => to < from))
      for (const { item, x } of placed.values())
        for (const id of item.task.dependsOn) expect(placed.get(id).x).toBeLessThan(x)
    }),
    { seed: 4 },
  )
})
