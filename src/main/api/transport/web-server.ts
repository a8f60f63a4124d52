import { once } from 'node:events'
import { createServer, type IncomingMessage, STATUS_CODES } from 'node:http'
import type { AddressInfo } from 'node:net'
import { type WebSocket, WebSocketServer } from 'ws'
import type { Client } from '@shared/contract'
import { messageOf, NightloopError } from '@shared/errors'
import { MAX_MESSAGE_BYTES, parseMessage } from '@main/adapters/process/json-lines'
import { servePeer } from './peer'
import { sendFile, sendText } from './static-files'
import { isFromAllowedOrigin, presentsToken, tokenProtocol } from './web-access'

const LOOPBACK = '127.0.0.1'
const API_PATH = '/api'
/** Keeps a tunnel from closing a quiet connection, and finds the ones that are dead. */
const PING_INTERVAL_MS = 30_000

export interface WebServerOptions {
  client: Client
  /** The built UI. */
  folder: string
  /** 0 takes any free one. */
  port: number
  token: string
  /** Those of the user's own tunnels. */
  origins: string[]
}

export interface WebServer {
  port: number
  origin: string
  close(): Promise<void>
}

/** Serves the UI on loopback, and the engine behind it to a WebSocket that presents the token. */
export async function startWebServer({ client, folder, token, ...options }: WebServerOptions): Promise<WebServer> {
  const server = createServer()
  await once(server.listen(options.port, LOOPBACK), 'listening').catch((error: unknown) => {
    const cause = `Port ${options.port} cannot be used (${messageOf(error)}).`
    throw new NightloopError('usage', `${cause} Choose another with --port, or leave it out to take any free one.`)
  })
  const { port } = server.address() as AddressInfo
  const origin = new URL(`http://${LOOPBACK}:${port}`).origin
  const origins = [origin, origin.replace(LOOPBACK, 'localhost'), ...options.origins]
  const webSockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: () => tokenProtocol(token),
  })

  server.on('request', (request, response) => {
    const path = pathOf(request)
    if (!isFromAllowedOrigin(request.headers, origins)) {
      sendText(response, 403, 'This address is not allowed. To use a tunnel, name it: nightloop serve --origin URL')
    } else if (path === API_PATH) sendText(response, 401, 'The API takes only a WebSocket that presents the token.')
    else if (request.method !== 'GET' && request.method !== 'HEAD') sendText(response, 405, 'Only GET is allowed.')
    else void sendFile(response, folder, path)
  })

  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy())
    const refuse = (status: number): void => {
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy())
    }
    if (!isFromAllowedOrigin(request.headers, origins)) refuse(403)
    else if (!presentsToken(request.headers, token)) refuse(401)
    else if (pathOf(request) !== API_PATH) refuse(404)
    else webSockets.handleUpgrade(request, socket, head, (webSocket) => serveWebSocket(client, webSocket))
  })

  return {
    port,
    origin,
    async close() {
      const closed = once(server.close(), 'close')
      webSockets.clients.forEach((webSocket) => webSocket.terminate())
      server.closeAllConnections()
      await closed
    },
  }
}

function pathOf(request: IncomingMessage): string {
  return request.url?.split('?')[0] ?? '/'
}

function serveWebSocket(client: Client, webSocket: WebSocket): void {
  const endpoint = servePeer(client, {
    send: (text) => webSocket.send(text),
    backlogBytes: () => webSocket.bufferedAmount,
    disconnect: () => webSocket.terminate(),
  })
  const pinging = setInterval(() => webSocket.ping(), PING_INTERVAL_MS)
  webSocket.on('message', (data: Buffer) => endpoint.receive(parseMessage(data.toString())))
  webSocket.on('error', () => webSocket.terminate())
  webSocket.on('close', () => {
    clearInterval(pinging)
    endpoint.close()
  })
}
