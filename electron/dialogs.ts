import { app, dialog } from 'electron'

// Never the synchronous dialogs: the engine shares this thread, and would stand still until someone clicked.

export function showProblem(message: string, detail: string): void {
  console.error(`${message}: ${detail}`)
  void dialog.showMessageBox({ type: 'warning', title: app.name, message, detail })
}

export function showResult(message: string, detail: string): void {
  void dialog.showMessageBox({ type: 'info', title: app.name, message, detail })
}
