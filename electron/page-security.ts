import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { net, protocol, session, shell, type WebContents } from 'electron'
import { IS_DEV } from './dev-mode'

const SCHEME = 'nightloop'
/** A scheme of its own: under file://, the content policy's 'self' would mean every file on the disk. */
const BUILT_PAGE = `${SCHEME}://app/index.html`
export const PAGE_URL = IS_DEV ? `${process.env.ELECTRON_RENDERER_URL}/index.html` : BUILT_PAGE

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

export function servePage(): void {
  // The URL parser has resolved every "..", and the path is not decoded, so it cannot leave the folder.
  protocol.handle(SCHEME, ({ url }) => net.fetch(pathToFileURL(join(PAGE_FOLDER, new URL(url).pathname)).href))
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
