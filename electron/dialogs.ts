import { app, BaseWindow, dialog, type MessageBoxOptions, type MessageBoxReturnValue } from 'electron'

const SHEET_HOST = { width: 520, height: 380, resizable: false, minimizable: false, fullscreenable: false }
/** Each goes with its own box, so it must not take a second one. */
const hosts = new WeakSet<BaseWindow>()

/**
 * The only way to show a message box. The engine shares this thread, so a box that blocks it stops every loop until
 * someone clicks. The synchronous boxes do, and on macOS so does any box without a parent window.
 */
export async function showDialog(options: MessageBoxOptions): Promise<MessageBoxReturnValue> {
  const parent = BaseWindow.getAllWindows().find(
    (window) => window.isVisible() && !window.isMinimized() && !hosts.has(window),
  )
  if (parent) return dialog.showMessageBox(parent, options)
  if (process.platform !== 'darwin') return dialog.showMessageBox(options)

  const host = new BaseWindow({ ...SHEET_HOST, title: app.name })
  hosts.add(host)
  try {
    return await dialog.showMessageBox(host, options)
  } finally {
    host.destroy()
  }
}

export function showProblem(message: string, detail: string): void {
  console.error(`${message}: ${detail}`)
  void showDialog({ type: 'warning', title: app.name, message, detail })
}

export function showResult(message: string, detail: string): void {
  void showDialog({ type: 'info', title: app.name, message, detail })
}
