import { expect, test } from 'vitest'
import { openBoard } from '../support/board'

test('a nested checklist is shown, moved, held and split as a tree', async () => {
  const [cart, ship] = ['- [ ] Cart\n  - [ ] Add\n', '- [ ] 3. Ship\n  - [ ] Pack\n']
  const { card, button, repo } = await openBoard({ tasks: null, files: { 'fix_plan.md': cart + ship } })
  const left = async (title) => (await card(title).boundingBox()).x
  expect(await left('Add')).toBeGreaterThan(await left('Cart'))

  await card('Cart').press('Alt+ArrowDown')
  await expect.poll(() => repo.read('fix_plan.md')).toBe(ship + cart)
  await card('3. Ship').press('h')
  await card('Pack').getByText('Held with its parent').waitFor()

  await card('3. Ship').press('p')
  await button('Split into 2 tasks').click()
  await expect.poll(() => repo.read('fix_plan.md')).toBe(`${ship}- [ ] 3. Ship, part 2\n${cart}`)
  await card('3. Ship, part 2').getByText('Held').waitFor()
  await card('Add').press('x')
  await card('Add', 'Done').getByText('Part of Cart').waitFor()
})
