import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { DesktopBridge } from '@shared/desktop-bridge'
import { CHANNELS } from './channels'

/** Keeps what arrives before the page listens: a click on a notification may be what opened the window. */
function receiver<T extends unknown[]>(channel: string): (listener: (...values: T) => void) => () => void {
  const listeners = new Set<(...values: T) => void>()
  const early: T[] = []
  ipcRenderer.on(channel, (_event, ...values) => {
    if (listeners.size === 0) early.push(values as T)
    for (const listener of listeners) listener(...(values as T))
  })
  return (listener) => {
    listeners.add(listener)
    for (const values of early.splice(0)) listener(...values)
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
  pathOf: (file) => webUtils.getPathForFile(file as File),
}

contextBridge.exposeInMainWorld('nightloop', bridge)
