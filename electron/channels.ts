import type { DesktopBridge } from '@shared/desktop-bridge'

/** The IPC channels between the main process and the preload script. */
export const CHANNELS = {
  message: 'nightloop:message',
  navigate: 'nightloop:navigate',
  command: 'nightloop:command',
  chooseFolder: 'nightloop:choose-folder',
} as const

export type PageCommand = Parameters<Parameters<DesktopBridge['onCommand']>[0]>[0]
