import { dialog, type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron'
import type { Client } from '@shared/contract'
import { serveConnection, type Endpoint } from '@shared/contract/connection'
import { CHANNELS } from './channels'
import { isOurPage } from './page-security'

/** Answers the window's page, and no other frame. Each load of the page gets a connection of its own. */
export function connectPage(window: BrowserWindow, client: Client): void {
  const contents = window.webContents
  let endpoint: Endpoint | null = null

  const isTrusted = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean =>
    senderFrame === contents.mainFrame && isOurPage(senderFrame.url)
  const hangUp = (): void => {
    endpoint?.close()
    endpoint = null
  }

  contents.ipc.on(CHANNELS.message, (event, message) => {
    if (!isTrusted(event)) return
    endpoint ??= serveConnection(client, (reply) => {
      if (!contents.isDestroyed()) contents.send(CHANNELS.message, reply)
    })
    endpoint.receive(message)
  })
  contents.ipc.handle(CHANNELS.chooseFolder, async (event) => {
    if (!isTrusted(event)) return null
    const { filePaths } = await dialog.showOpenDialog(window, {
      title: 'Choose a repository',
      properties: ['openDirectory', 'createDirectory'],
    })
    return filePaths[0] ?? null
  })
  contents.on('did-navigate', hangUp).on('render-process-gone', hangUp).on('destroyed', hangUp)
}
