import { expect, it } from 'vitest'
import { newUser } from './user'

it('adds a repository from the folder dialog, and one that is dropped on the window', async () => {
  const { sample, launch } = await newUser()
  const [chosen, dropped] = ['chosen', 'dropped'].map((name) => sample(name, () => {}).dir)
  const app = await launch()
  const page = await app.electron.firstWindow()

  await app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] })
  }, chosen!)
  await page.getByRole('button', { name: /^Choose/ }).click()
  await page.getByRole('heading', { level: 1, name: 'chosen' }).waitFor()

  const browser = await page.context().newCDPSession(page)
  const data = { items: [], files: [dropped!], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await browser.send('Input.dispatchDragEvent', { type, x: 100, y: 500, data })
  }
  await expect
    .poll(app.trayLabels)
    .toEqual(expect.arrayContaining(['○  chosen · 0/2 · Idle', '○  dropped · 0/2 · Idle']))
})
