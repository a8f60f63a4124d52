/** Whether a program started with these variables can open a window. */
export function hasScreen(env: Record<string, string | undefined>): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY)
}
