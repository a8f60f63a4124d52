import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { DesktopBridge } from '@shared/desktop-bridge'
import { CHANNELS } from './channels'

/** Keeps what arrives before the page listens: a click on a notification may be what opened the window. */
function receiver<T>(channel: string): (listener: (value: T) => void) => () => void {
  const listeners = new Set<(value: T) => void>()
  const early: T[] = []
  ipcRenderer.on(channel, (_event, value: T) => {
    if (listeners.size === 0) early.push(value)
    for (const listener of listeners) listener(value)
  })
  return (listener) => {
    listeners.add(listener)
    for (const value of early.splice(0)) listener(value)
    return () => void listeners.delete(listener)
  }
}

const bridge: DesktopBridge = {
  platform: process.platform,
  send: (message) => ipcRenderer.send(CHANNELS.message, message),
  onMessage: receiver(CHANNELS.message),
  onNavigate: receiver(CHANNELS.navigate),
  onCommand: receiver(CHANNELS.command),
  chooseFolder: () => ipcRenderer.invoke(CHANNELS.chooseFolder) as Promise<string | null>,
  // Before Electron 29 the path was on the file itself.
  pathOf: (file) => webUtils?.getPathForFile(file as File) ?? (file as { path: string }).path,
}

contextBridge.exposeInMainWorld('nightloop', bridge)
