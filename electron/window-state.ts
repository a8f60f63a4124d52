import { readFileSync, writeFileSync } from 'node:fs'
import { z } from 'zod'

const Bounds = z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() })
type Bounds = z.infer<typeof Bounds>

const WindowState = z.object({ bounds: Bounds.partial({ x: true, y: true }), maximized: z.boolean() })
export type WindowState = z.infer<typeof WindowState>

const FIRST_STATE: WindowState = { bounds: { width: 1360, height: 860 }, maximized: false }
/** Enough of the title bar to drag the window by. */
const GRIP_PX = 80

/** A window last seen on a display that has gone keeps its size and loses its place. */
export function loadWindowState(file: string, displays: Bounds[]): WindowState {
  const { bounds, maximized } = read(file) ?? FIRST_STATE
  const { x = NaN, y = NaN, width, height } = bounds
  const canBeDragged = displays.some(
    (area) =>
      Math.min(x + width, area.x + area.width) - Math.max(x, area.x) >= GRIP_PX &&
      y >= area.y &&
      y + GRIP_PX <= area.y + area.height,
  )
  return { bounds: canBeDragged ? bounds : { width, height }, maximized }
}

export function saveWindowState(file: string, state: WindowState): void {
  try {
    writeFileSync(file, JSON.stringify(state))
  } catch {
    // A full disk must not keep the window from closing.
  }
}

function read(file: string): WindowState | null {
  try {
    return WindowState.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    return null
  }
}
