import { join } from 'node:path'
import { protocol, session, shell, type WebContents } from 'electron'

const SCHEME = 'nightloop'
/** A scheme of its own: under file://, the content policy's 'self' would mean every file on the disk. */
export const PAGE_URL = `${SCHEME}://app/index.html`

const PAGE_FOLDER = join(__dirname, '../renderer')
const ALLOWED_PERMISSIONS = ['clipboard-sanitized-write']

export function isOurPage(url: string): boolean {
  return url.split('#')[0] === PAGE_URL
}

/** Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

/** `onServed` hears when the page has what it needs to start. Its style sheet is the last that it asks for. */
export function servePage(onServed: () => void): void {
  // Not its successor, `protocol.handle`, which loads all of fetch and passes each byte through the engine's thread.
  protocol.registerFileProtocol(SCHEME, (request, respond) => {
    // The URL parser has resolved every "..", and the path is not decoded, so it cannot leave the folder.
    respond({ path: join(PAGE_FOLDER, new URL(request.url).pathname) })
    if (request.url.endsWith('.css')) onServed()
  })
  const { defaultSession } = session
  defaultSession.setPermissionCheckHandler((_contents, permission) => ALLOWED_PERMISSIONS.includes(permission))
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => {
    answer(ALLOWED_PERMISSIONS.includes(permission))
  })
}

/** The window only ever shows our page. Web links open in the user's browser, and other links nowhere. */
export function confine(contents: WebContents): void {
  const openOutside = (url: string): void => {
    if (/^https?:\/\//.test(url)) void shell.openExternal(url)
  }
  contents.on('will-navigate', (event) => {
    if (isOurPage(event.url)) return
    event.preventDefault()
    openOutside(event.url)
  })
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url)
    return { action: 'deny' }
  })
}
