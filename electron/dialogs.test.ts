import { afterEach, expect, it, vi } from 'vitest'
import { showDialog } from './dialogs'

// Electron for macOS cannot run here, so this checks what it would be handed.
const { Window, showMessageBox } = vi.hoisted(() => {
  class Window {
    static all: Window[] = []
    static getAllWindows = () => Window.all
    minimized = false
    constructor() {
      Window.all.push(this)
    }
    isVisible = () => true
    isMinimized = () => this.minimized
    destroy = () => (Window.all = Window.all.filter((other) => other !== this))
  }
  return { Window, showMessageBox: vi.fn() }
})
vi.mock('electron', () => ({ app: { name: 'Nightloop' }, BaseWindow: Window, dialog: { showMessageBox } }))
afterEach(() => void vi.restoreAllMocks())

it('gives every message box on macOS a parent on screen, and leaves no window behind', async () => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin')
  const main = new Window()
  await showDialog({ message: 'shown' })
  main.minimized = true
  await Promise.all([showDialog({ message: 'one' }), showDialog({ message: 'two' })])

  const parents = showMessageBox.mock.calls.map(([parent]) => parent)
  expect(parents[0]).toBe(main)
  expect(new Set(parents.filter((parent) => parent instanceof Window)).size).toBe(3)
  expect(Window.all).toEqual([main])
})
